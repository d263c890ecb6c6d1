//! The flags of [`LoadOptions`].

use wayfront::LoadOptions;

const MAP: &str = "Map";

#[derive(clap::Args)]
pub struct MapArgs {
    /// Read each of these symbols as a wall; in a number grid, one number (repeatable)
    #[arg(long, value_name = "SYMBOLS", help_heading = MAP, allow_hyphen_values = true)]
    wall: Vec<String>,
    /// Read each of these symbols as floor (repeatable)
    #[arg(long, value_name = "SYMBOLS", help_heading = MAP, allow_hyphen_values = true)]
    floor: Vec<String>,
    /// Read SYMBOL as floor that costs N to enter (repeatable)
    #[arg(long, value_name = "SYMBOL=N", help_heading = MAP, allow_hyphen_values = true, value_parser = parse_cost)]
    cost: Vec<(String, u32)>,
    /// Read the tiles of this Tiled layer as walls (repeatable)
    #[arg(long, value_name = "NAME", help_heading = MAP)]
    wall_layer: Vec<String>,
    /// Grow the walls by a robot's radius: in metres on a ROS map, in cells on an image
    #[arg(long, value_name = "RADIUS", help_heading = MAP)]
    inflate: Option<f64>,
}

impl MapArgs {
    pub fn to_options(&self) -> LoadOptions {
        let mut options = LoadOptions::default();
        options.legend.wall.clone_from(&self.wall);
        options.legend.floor.clone_from(&self.floor);
        options.legend.cost.extend(self.cost.iter().cloned());
        options.wall_layer.clone_from(&self.wall_layer);
        options.inflate = self.inflate;
        options
    }
}

fn parse_cost(text: &str) -> Result<(String, u32), &'static str> {
    let pair = text.rsplit_once('=').and_then(|(symbol, cost)| Some((symbol.to_owned(), cost.trim().parse().ok()?)));
    pair.filter(|(symbol, _)| !symbol.is_empty()).ok_or("expected a symbol, `=` and a positive integer, such as '~=3'")
}
