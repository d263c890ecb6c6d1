//! Three trips across a valley, from its text.

use pathfinding::prelude::astar;

use crate::{LoadedInput, Result, Work};

/// The `advent-of-code` crate, which gives no route and takes only small valleys.
pub fn prepare_advent_of_code(input: &LoadedInput) -> Result<Work<'_>> {
    let text = input.read_text()?;
    Ok(Box::new(move || Ok(advent_of_code::solve(2022, 24, 2, text.trim_end())?.parse()?)))
}

/// A* over cell and tick, a trip at a time.
pub fn prepare_pathfinding(input: &LoadedInput) -> Result<Work<'_>> {
    let text = input.read_text()?;
    Ok(Box::new(move || {
        let rows: &[&[u8]] = &text.lines().map(str::as_bytes).collect::<Vec<_>>();
        let (width, height) = (rows[0].len() as i32 - 2, rows.len() as i32 - 2);
        let get_symbol =
            move |x: i32, y: i32| rows[y.rem_euclid(height) as usize + 1][x.rem_euclid(width) as usize + 1];
        let (top, bottom) = ((0, -1), (width - 1, height));
        let is_free = move |&((x, y), tick): &((i32, i32), i32)| {
            let has_no_blizzard = || {
                get_symbol(x - tick, y) != b'>'
                    && get_symbol(x + tick, y) != b'<'
                    && get_symbol(x, y - tick) != b'v'
                    && get_symbol(x, y + tick) != b'^'
            };
            (x, y) == top
                || (x, y) == bottom
                || (0..width).contains(&x) && (0..height).contains(&y) && has_no_blizzard()
        };
        let moves = |&((x, y), tick): &((i32, i32), i32)| {
            [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1), (x, y)]
                .map(|to| (to, tick + 1))
                .into_iter()
                .filter(is_free)
                .map(|to| (to, 1))
        };
        let find_arrival = |tick: i32, (from, to): ((i32, i32), (i32, i32))| {
            let found = astar(
                &(from, tick),
                moves,
                |&((x, y), _)| (x - to.0).abs() + (y - to.1).abs(),
                |&(cell, _)| cell == to,
            );
            found.map(|(_, ticks)| tick + ticks)
        };
        Ok([(top, bottom), (bottom, top), (top, bottom)].into_iter().try_fold(0, find_arrival).unwrap_or(0) as u64)
    }))
}

/// Bit-parallel breadth-first search, for valleys that no crate takes: rows of bits, all swept at every tick, with no route.
pub fn prepare_full_sweep(input: &LoadedInput) -> Result<Work<'_>> {
    let text = input.read_text()?;
    Ok(Box::new(move || {
        let rows: Vec<&[u8]> = text.lines().map(str::as_bytes).collect();
        let (width, height) = (rows[0].len() - 2, rows.len() - 2);
        let words = width.div_ceil(64);
        // Each row twice over, so that a rotation is an offset.
        let plane = |arrow: u8| -> Vec<Vec<u64>> {
            let row = |row: &&[u8]| {
                let mut bits = vec![0; 2 * words + 2];
                for x in (0..width).filter(|&x| row[x + 1] == arrow).flat_map(|x| [x, x + width]) {
                    bits[x / 64] |= 1 << (x % 64);
                }
                bits
            };
            rows[1..=height].iter().map(row).collect()
        };
        let [north, east, south, west] = b"^>v<".map(plane);
        let find_arrival = |mut tick: usize, (from, to): ((usize, usize), (usize, usize))| {
            let (mut frontier, mut next) =
                (vec![vec![0_u64; words + 2]; height + 2], vec![vec![0_u64; words + 2]; height + 2]);
            while frontier[to.1.clamp(1, height)][to.0 / 64 + 1] >> (to.0 % 64) & 1 == 0 {
                frontier[from.1][from.0 / 64 + 1] |= 1 << (from.0 % 64);
                tick += 1;
                let (right, left, down) = (width - tick % width, tick % width, tick % height);
                for y in 0..height {
                    let (east, west) = (&east[y][right / 64..][..=words], &west[y][left / 64..][..=words]);
                    let (north, south) =
                        (&north[(y + down) % height][..words], &south[(y + height - down) % height][..words]);
                    let (above, own, below) =
                        (&frontier[y][1..=words], &frontier[y + 1][..words + 2], &frontier[y + 2][1..=words]);
                    let out = &mut next[y + 1][1..=words];
                    let load_rotated =
                        |row: &[u64], i: usize, by: usize| row[i] >> (by % 64) | row[i + 1] << 1 << (63 - by % 64);
                    for i in 0..words {
                        let neighbors = own[i + 1]
                            | own[i + 1] << 1
                            | own[i] >> 63
                            | own[i + 1] >> 1
                            | own[i + 2] << 63
                            | above[i]
                            | below[i];
                        out[i] = neighbors
                            & !(north[i] | south[i] | load_rotated(east, i, right) | load_rotated(west, i, left));
                    }
                    out[words - 1] &= u64::MAX >> (64 * words - width);
                }
                std::mem::swap(&mut frontier, &mut next);
            }
            tick + 1
        };
        let (top, bottom) = ((0, 0), (width - 1, height + 1));
        Ok([(top, bottom), (bottom, top), (top, bottom)].into_iter().fold(0, find_arrival) as u64)
    }))
}
