use wayfront::{Cell, LoadOptions, Scenario, World};

use crate::{assert_contains, get_error, list_encodings, make_legend, make_spec, solve_with};

/// Returns the cost of each cell by row, with 0 for a wall.
fn list_costs(world: &World) -> Vec<Vec<u32>> {
    let get_cost = |cell: Cell| {
        if world.is_floor(cell) { world.cost(cell) } else { 0 }
    };
    (0..world.height()).map(|y| (0..world.width()).map(|x| get_cost(Cell::new(x, y))).collect()).collect()
}

#[test]
fn every_notation_gives_the_same_grid() {
    for text in [
        "0,1,0\n0,0,3\n",
        "0, 1, 0,\n0, 0, 3\n,,\n",
        "\"0\",\"1\",\"0\"\n\"0\",\"0\",\"3\"\n",
        "0;1;0\n0;0;3\n",
        "0\t1\t0\n0\t0\t3\n",
        "0  1 0\n0  0 3\n",
        "2 3\n0 1 0\n0 0 3\n",
        "Level one\n\n0,1,0\n0,0,3\n",
        "010\n003\n",
        "sep=;\n0;1;0\n0;0;3\n",
        "2 3\n010\n003\n",
        "```csv\n0,1,0\n0,0,3\n```\n",
        "[[0,1,0],[0,0,3]]\n",
        "[\n  [0, 1, 0],\n  [0, 0, 3],\n]\n",
        "[[0 1 0]\n [0 0 3]]\n",
        "[[false, true, false], [0, 0, 3]]\n",
        "0.000e+00 1.000e+00 0.0\n0. 0 3.000e+00\n",
        "0,inf,0\n0,0,3\n",
        ". # .\n. . 3\n",
    ] {
        for bytes in list_encodings(text) {
            let scenario = Scenario::parse_with(&bytes, None, &make_legend("1", ""))
                .unwrap_or_else(|error| panic!("{text}{error}"));
            assert_eq!(list_costs(&scenario.world), [[1, 0, 1], [1, 1, 3]], "{text}");
        }
    }
}

#[test]
fn a_number_is_a_cost() {
    assert_eq!(list_costs(&Scenario::parse("1,25\n65535,2").unwrap().world), [[1, 25], [65535, 2]]);
    assert_eq!(solve_with("1911\n1191\n9111", &LoadOptions::default(), &make_spec("0,0", "", "3,2")).arrival(), 5);
    assert_eq!(solve_with("S 9 E\n1 1 1", &LoadOptions::default(), &make_spec("", "", "")).arrival(), 4);
}

#[test]
fn each_legend_value_is_one_number() {
    let mut options = make_legend("10", "-1");
    options.legend.cost.insert("255".into(), 2);
    assert_eq!(
        list_costs(&Scenario::parse_with("1,10,0\n-1,255,11", None, &options).unwrap().world),
        [[1, 0, 1], [1, 2, 11]]
    );
    assert_contains(&Scenario::parse_with("1,10\n1,1", None, &make_legend("10,20", "")).unwrap_err(), "separately");
}

#[test]
fn a_zero_needs_a_declared_wall() {
    for text in ["1,0\n0,1", "10\n01", "[[1, 0]]", "S0E\n#1#"] {
        assert_contains(&get_error(text), "--wall 0 or --wall 1");
    }
    assert_contains(&Scenario::parse_with("1,0\n0,1", None, &make_legend("", "0")).unwrap_err(), "--wall");
}

#[test]
fn a_start_in_a_wall_suggests_inversion() {
    let spec = make_spec("0,0", "", "1,0");
    let grid = Scenario::parse_with("0,0\n1,1", None, &make_legend("0", "")).unwrap();
    assert_contains(&grid.trip_with(0, &spec).unwrap_err(), "may be inverted");
    assert_contains(&Scenario::from_array(grid.world).trip_with(0, &spec).unwrap_err(), "may be inverted");
}

#[test]
fn errors_are_located() {
    for (text, expected) in [
        ("1,2,3\n1,2", ":2:3: this row has 2 cells, but the first has 3"),
        ("1,2\n1,2,3", ":2:5: this row has 3 cells"),
        ("1,2,3\n1,,3", ":2:3: this cell is empty"),
        ("1 2 3\n1 x2 3", ":2:3: `x2` is not an integer"),
        ("1;2,5\n1;1", ":1:3: `2,5` is not an integer"),
        ("1,1.5\n1,1", ":1:3: `1.5` is not an integer"),
        ("1,-1\n1,1", "--wall=-1"),
        ("1,65536\n1,1", ":1:3: invalid cost 65536"),
        ("[[1, 2], [3, 4]", "not balanced"),
        ("A,B,C\n1,2,3", "column headers"),
        ("0,1,2,3,4\n1,1,1,1,1", "column headers"),
        ("1,2\n1,2\n\n3,4\n3,4", ":4:1: a second map"),
    ] {
        assert_contains(&get_error(text), expected);
    }
}
