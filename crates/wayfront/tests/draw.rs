//! Rendering in every format, checked by decoding the output.

#![cfg(feature = "draw")]

use wayfront::draw::{Format, Scene};
use wayfront::generate::Valley;
use wayfront::{Agent, Diagonal, Gate, Kind, Patrol, Planner, Scenario, Trip, World};

const SCALE: u32 = 50;
const BLACK: u32 = 0x14181f;
const BLUE: u32 = 0x0072b2;
const BORDER: u32 = 0xd9dee5;
const FLOOR: u32 = 0xf5f6f8;
const GREEN: u32 = 0x009e73;
const PURPLE: u32 = 0xcc79a7;
const SIGHT: u32 = 0xf4b4a4;
const SKY: u32 = 0x56b4e9;
const VERMILION: u32 = 0xd55e00;
const WALL: u32 = 0x394352;
const WATER: u32 = 0xbfe0f5;
const YELLOW: u32 = 0xfadc72;

const VALLEY: &str = "#.######\n#>>.<^<#\n#.<..<<#\n#>v.><>#\n#<^v^^>#\n######.#\n";
const LATE_DOOR: &str = "map = 'S.D.E'\n[[gate]]\nname = '<b>&door'\nat = 'D'\nopens = 1_000_000_000_000\n";

/// Solves the scenario `file`, and calls `draw` with its scene.
fn with_solved_scene<T>(file: &str, draw: impl FnOnce(Scene<'_>) -> T) -> T {
    let scenario = Scenario::parse(file).unwrap();
    let trip = scenario.trip().unwrap();
    let outcome = Planner::new().solve(&scenario.world, &trip).unwrap();
    draw(Scene::new(&scenario.world, &scenario.kind).trip(&trip, &outcome))
}

/// Solves `trip` in `world`, and calls `draw` with its scene.
fn with_solved_trip<T>(world: &World, trip: &Trip, draw: impl FnOnce(Scene<'_>) -> T) -> T {
    let outcome = Planner::new().solve(world, trip).unwrap();
    draw(Scene::new(world, &Kind::Grid).trip(trip, &outcome))
}

fn render_to_string(file: &str, format: Format) -> String {
    String::from_utf8(with_solved_scene(file, |scene| scene.render(format)).unwrap()).unwrap()
}

fn count_gif_frames(file: &str) -> usize {
    let bytes = with_solved_scene(file, |scene| scene.render(Format::Gif)).unwrap();
    gif::Decoder::new(&bytes[..]).unwrap().into_iter().map(Result::unwrap).count()
}

/// A decoded PNG, or a composited GIF frame, of a map at [`SCALE`].
struct Image {
    width: usize,
    /// `0xRRGGBB`, in row-major order.
    pixels: Vec<u32>,
}

impl Image {
    fn render(scene: Scene<'_>) -> Self {
        let mut decoder = png::Decoder::new(std::io::Cursor::new(scene.scale(SCALE).render(Format::Png).unwrap()));
        decoder.set_transformations(png::Transformations::EXPAND);
        let mut reader = decoder.read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let width = reader.next_frame(&mut bytes).unwrap().width as usize;
        Self { width, pixels: bytes.chunks(3).map(pack_rgb).collect() }
    }

    fn render_frames(scene: Scene<'_>) -> Vec<Self> {
        let bytes = scene.scale(SCALE).render(Format::Gif).unwrap();
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let decoder = options.read_info(&bytes[..]).unwrap();
        let width = usize::from(decoder.width());
        let mut pixels = vec![0; width * usize::from(decoder.height())];
        let composite = |frame: gif::Frame<'_>| {
            let pairs = pixels[usize::from(frame.top) * width..].iter_mut().zip(frame.buffer.chunks(4));
            pairs.filter(|(_, rgba)| rgba[3] != 0).for_each(|(pixel, rgba)| *pixel = pack_rgb(rgba));
            Self { width, pixels: pixels.clone() }
        };
        decoder.into_iter().map(Result::unwrap).map(composite).collect()
    }

    /// Returns the index of the map's top left pixel, which is inside the top left corner of its border.
    fn find_map_origin(&self) -> usize {
        let mut rows = self.pixels.windows(SCALE as usize);
        rows.position(|row| row.iter().all(|&pixel| pixel == BORDER)).unwrap() + self.width + 1
    }

    /// Returns the color at a position in cells.
    fn get_color(&self, x: f32, y: f32) -> u32 {
        let [x, y] = [x, y].map(|value| (value * SCALE as f32) as usize);
        self.pixels[self.find_map_origin() + y * self.width + x]
    }
}

fn pack_rgb(bytes: &[u8]) -> u32 {
    u32::from_be_bytes([0, bytes[0], bytes[1], bytes[2]])
}

#[test]
fn an_image_has_the_walls_the_markers_and_the_route_on_their_cells() {
    let image = with_solved_scene("#####\n#S#E#\n#...#\n#...#\n#####", Image::render);
    assert_eq!(
        [image.get_color(2.5, 1.5), image.get_color(4.98, 4.98), image.get_color(2.5, 3.5)],
        [WALL, WALL, FLOOR]
    );
    assert_eq!(
        [image.get_color(1.15, 1.5), image.get_color(3.15, 1.5), image.get_color(2.5, 2.5)],
        [BLUE, GREEN, BLUE]
    );
}

#[test]
fn each_gif_frame_has_the_agent_and_the_gate_of_its_tick() {
    let frames = with_solved_scene("map = 'S.D.E'\n[[gate]]\nat = 'D'\nopens = 4", Image::render_frames);
    let find_agent = |image: &Image| (0..5).find(|&x| image.get_color(x as f32 + 0.5, 0.06) == BLACK).unwrap();
    assert_eq!(frames.iter().map(find_agent).collect::<Vec<_>>(), [0, 1, 1, 1, 2, 3, 4]);
    let closed_ticks: Vec<_> = (0..7).filter(|&tick| frames[tick].get_color(2.5, 0.15) == VERMILION).collect();
    assert_eq!(closed_ticks, [0, 1, 2, 3]);
}

#[test]
fn an_unsolved_trip_has_its_start_and_goal_but_no_route() {
    let scenario = Scenario::parse("map = '.....'\n[trip]\nstart = [0, 0]\ngoal = [4, 0]").unwrap();
    let trip = scenario.trip().unwrap();
    let scene = Scene::new(&scenario.world, &scenario.kind).unsolved_trip(&trip);
    assert!(scene.text(false).starts_with("S...G\n"));
    let image = Image::render(scene);
    assert_eq!([0.15, 2.5, 4.15].map(|x| image.get_color(x, 0.5)), [BLUE, FLOOR, GREEN]);
}

#[test]
fn a_retraced_corridor_has_two_lanes() {
    let file = "map = \"S........a\\n#E########\"\n[trip]\nvia = ['a']";
    let image = with_solved_scene(file, Image::render);
    assert_eq!([0.32, 0.5, 0.68].map(|y| image.get_color(4.5, y)), [PURPLE, FLOOR, BLUE]);
    assert!(with_solved_scene(file, |scene| scene.text(false)).starts_with("S╦═══════1\n"));
}

#[test]
fn pictures_have_rulers_and_map_letters() {
    let file = "S..........E\n..q.........";
    let text = with_solved_scene(file, |scene| scene.ruler(true).text(false));
    assert!(text.starts_with("            11\n  012345678901\n0 S──────────G\n1 ..q.........\n"), "{text}");
    let svg = render_to_string(file, Format::Svg);
    assert!([">0<", ">11<", ">q<"].iter().all(|text| svg.contains(text)), "{svg}");
}

#[test]
fn a_scale_outside_the_limits_is_an_error() {
    for scale in [0, 257, u32::MAX] {
        let error = with_solved_scene("SE", |scene| scene.scale(scale).render(Format::Png)).unwrap_err();
        assert_eq!(error.cause(), format!("invalid `scale` value {scale}: expected 1 to 256 for a map of 2 x 1"));
    }
}

#[test]
fn the_cause_of_a_wait_agrees_with_the_gate_at_that_tick() {
    let file = "map = 'SLL.E'\n[[gate]]\nat = 'L'\npattern = '..###'\n[agent]\nturns = ['straight']";
    let describe = |tick| with_solved_scene(file, |scene| scene.at(tick).text(false));
    assert!(describe(0).contains("gate 1 would be closed at tick 2, before the agent is past [2, 0]"));
    assert!(describe(2).contains("for gate 1 at [1, 0] to open"));
}

#[test]
fn a_gif_has_at_most_a_thousand_frames() {
    for length in [999, 1000, 1999] {
        let frame_count = count_gif_frames(&format!("S{}E", ".".repeat(length - 1)));
        assert!((500..=1000).contains(&frame_count), "{frame_count} frames for {length} moves");
    }
}

#[test]
fn the_agent_is_on_its_route_at_every_tick() {
    let scenario = Scenario::parse(VALLEY).unwrap();
    let route = Planner::new().solve(&scenario.world, &scenario.trip().unwrap()).unwrap().found().unwrap();
    for step in route.steps() {
        let text = with_solved_scene(VALLEY, |scene| scene.at(step.tick).text(false));
        let row = text.lines().nth(step.cell.y as usize).unwrap();
        assert_eq!(row.chars().nth(step.cell.x as usize), Some('E'), "tick {}:\n{text}", step.tick);
    }
}

#[test]
fn text_has_color_only_on_request() {
    let [plain, colored] = [false, true].map(|use_color| with_solved_scene(VALLEY, |scene| scene.text(use_color)));
    assert!(!plain.contains('\x1b') && colored.contains('\x1b'));
}

#[test]
fn a_small_screen_follows_the_agent() {
    let corridor = format!("S{}E", ".".repeat(500));
    for (columns, rows) in [(0, 0), (1, 1), (40, 10)] {
        let screen = with_solved_scene(&corridor, |scene| scene.at(300).screen(columns, rows, false));
        assert!(screen.lines().count() <= rows.into(), "{screen}");
        assert!(screen.lines().all(|line| line.chars().count() <= columns.into()), "{screen}");
        assert!(columns < 40 || screen.lines().nth(2).unwrap().contains('@'), "{screen}");
    }
}

#[test]
fn a_gif_has_a_frame_for_each_tick() {
    assert_eq!(count_gif_frames(VALLEY), 19);
    let valley = Valley::new(60, 20).generate().unwrap();
    assert_eq!(count_gif_frames(&valley), with_solved_scene(&valley, |scene| scene.ticks().count()));
}

#[test]
fn a_long_wait_is_shortened_and_explained() {
    assert!(count_gif_frames(LATE_DOOR) < 50);
    assert!(render_to_string(LATE_DOOR, Format::Html).contains("waits 999,999,999,998 ticks for gate"));
}

#[test]
fn a_name_is_never_markup() {
    assert!(render_to_string(LATE_DOOR, Format::Svg).contains("&lt;b&gt;&amp;door"));
    assert!(!render_to_string(LATE_DOOR, Format::Html).contains("<b>"));
}

#[test]
fn maps_of_odd_shapes_are_scaled_to_fit() {
    let wide = format!("S{}E", ".".repeat(70_000));
    let tall = format!("S\n{}E", ".\n".repeat(70_000));
    for file in ["SE", "S#E", &wide, &tall] {
        for format in Format::ALL.iter().copied() {
            let bytes = with_solved_scene(file, |scene| scene.until(3).render(format)).unwrap();
            assert!((1..8_000_000).contains(&bytes.len()));
            if format == Format::Png {
                let (width, height) = png::Decoder::new(std::io::Cursor::new(bytes)).read_info().unwrap().info().size();
                assert!(width.max(height) < 2000);
            }
        }
    }
}

#[test]
fn a_diagonal_route_is_drawn_through_the_cell_corners() {
    let (world, agent) = (World::new(5, 5).unwrap(), Agent::default().diagonal(Diagonal::Always));
    let trip = Trip::new((0, 0), (4, 4)).agent(agent);
    let image = with_solved_trip(&world, &trip, Image::render);
    assert_eq!([image.get_color(3.0, 3.0), image.get_color(3.0, 2.5)], [BLUE, FLOOR]);
    assert!(with_solved_trip(&world, &trip, |scene| scene.text(false)).starts_with("S....\n.╲...\n..╲..\n"));
}

#[test]
fn an_octile_route_has_a_length_and_one_frame_per_move() {
    let (world, trip) = (World::new(5, 3).unwrap(), Trip::new((0, 0), (4, 2)).agent(Agent::default().octile()));
    assert!(with_solved_trip(&world, &trip, |scene| scene.text(false)).contains("Shortest route: length 4.83"));
    assert_eq!(with_solved_trip(&world, &trip, Image::render_frames).len(), 5);
}

#[test]
fn costs_are_shaded_and_a_slow_move_is_not_a_wait() {
    let mut world = World::new(5, 1).unwrap();
    world.set_cost((1, 0), 3).unwrap();
    world.set_cost((3, 0), 40).unwrap();
    let trip = Trip::new((0, 0), (4, 0));
    let image = with_solved_trip(&world, &trip, Image::render);
    let [cheap, plain, expensive] = [1.1, 2.1, 3.1].map(|x| image.get_color(x, 0.1));
    assert!(plain == FLOOR && expensive < cheap && cheap < plain, "{cheap:x} {expensive:x}");
    let text = with_solved_trip(&world, &trip, |scene| scene.at(1).text(false));
    assert!(text.starts_with("@₃.₊G\n") && text.contains("the move to [1, 0] takes 3 ticks"), "{text}");
    assert!(!with_solved_trip(&world, &trip, |scene| scene.text(false)).contains("wait"));
}

#[test]
fn water_differs_from_land_and_walls() {
    let scenario = Scenario::parse("type octile\nheight 1\nwidth 3\nmap\n.W@\n").unwrap();
    let scene = Scene::new(&scenario.world, &scenario.kind);
    assert!(scene.text(false).starts_with(".~#\n"));
    let image = Image::render(scene);
    assert_eq!([0.5, 1.5, 2.5].map(|x| image.get_color(x, 0.5)), [FLOOR, WATER, WALL]);
}

#[test]
fn the_tinted_cells_are_those_that_a_patrol_sees() {
    let mut world = World::from_fn(9, 7, |cell| cell != (5, 2).into()).unwrap();
    world.add_patrol(Patrol::through([(2, 3), (6, 3)]).repeat(wayfront::Repeat::Bounce).sight(3.0, 90.0)).unwrap();
    let frames = Image::render_frames(Scene::new(&world, &Kind::Grid));
    assert_eq!(frames.len(), 8);
    for (tick, image) in (0..).zip(&frames) {
        let cells = (0..63).map(|index| (index % 9, index / 9));
        let is_seen =
            |&cell: &(u32, u32)| matches!(world.hazard_at(cell, tick), Some(wayfront::Obstacle::Sight { .. }));
        let tinted: Vec<_> =
            cells.clone().filter(|&(x, y)| image.get_color(x as f32 + 0.05, y as f32 + 0.05) == SIGHT).collect();
        assert!(!tinted.is_empty() && tinted == cells.filter(is_seen).collect::<Vec<_>>(), "tick {tick}");
    }
    let get_row = |tick| Scene::new(&world, &Kind::Grid).at(tick).text(false).lines().nth(3).unwrap().to_owned();
    assert_eq!([get_row(1), get_row(5)], ["...►!!!..", "..!!!◄..."]);
}

#[test]
fn a_gate_unlocks_and_an_item_disappears_when_the_route_takes_them() {
    let mut world = World::new(7, 1).unwrap();
    world.add_gate(Gate::at((5, 0)).key((1, 0))).unwrap();
    let trip = Trip::new((0, 0), (6, 0)).collect((3, 0));
    let get_row =
        |tick| with_solved_trip(&world, &trip, |scene| scene.at(tick).text(false)).lines().next().unwrap().to_owned();
    assert_eq!([get_row(0), get_row(2), get_row(4)], ["@a.$.AG", "S─@$.□G", "S───@□G"]);
    let frames = with_solved_trip(&world, &trip, Image::render_frames);
    assert_eq!([0, 2].map(|tick| frames[tick].get_color(5.25, 0.7) == SKY), [true, false]);
    assert_eq!([0, 2].map(|tick| frames[tick].get_color(1.15, 0.3) == SKY), [true, false]);
    assert_eq!([0, 4].map(|tick| frames[tick].get_color(3.5, 0.53) == YELLOW), [true, false]);
}

#[test]
fn a_heat_map_darkens_with_the_distance_and_ends_at_its_bound() {
    let world = World::from_costs(6, 1, vec![1, 1, 5, 1, 1, 1]).unwrap();
    let field = Planner::new().distances_from(&world, (0, 0), Agent::default(), Some(8)).unwrap();
    let scene = Scene::new(&world, &Kind::Grid).distances(&field, Agent::default());
    assert!(scene.text(false).starts_with("01678.\n"));
    let image = Image::render(scene);
    let greens = [0.1, 1.1, 2.1, 3.1, 4.1].map(|x| image.get_color(x, 0.1) >> 8 & 0xff);
    assert!(greens.is_sorted_by(|near, far| near > far), "{greens:?}");
    assert_eq!(image.get_color(5.1, 0.1), FLOOR);
}
