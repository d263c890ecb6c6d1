//! Objects, with what they inherit from their template and their tile.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::layer::Layer;
use super::shape::{Point, Shape, ShapeKind};
use super::tileset::{TILE_ID_MASK, Tilesets, has_wall_property};
use super::xml::{Element, Properties};
use crate::base::error::Error;
use crate::input::formats::context::MapContext;
use crate::input::text::quote;

/// The classes that become parts of the scenario.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Start,
    Goal,
    Stop,
    Collect,
    Key,
    Gate,
    Patrol,
    /// Any other object that is in a wall layer or has a wall property.
    Wall,
}

const CLASS_NAMES: [(&str, Class); 7] = [
    ("start", Class::Start),
    ("goal", Class::Goal),
    ("stop", Class::Stop),
    ("collect", Class::Collect),
    ("key", Class::Key),
    ("gate", Class::Gate),
    ("patrol", Class::Patrol),
];

pub(super) struct Object<'a> {
    pub element: Element<'a>,
    pub id: u32,
    pub class: Class,
    pub name: String,
    pub properties: Properties,
    pub shape: Shape,
}

/// The values of an object that a template can supply. Lengths are in pixels.
#[derive(Clone, Default)]
struct Attributes {
    class: String,
    name: String,
    properties: Properties,
    kind: ShapeKind,
    size: [f64; 2],
    /// The position of the origin in the object's box, as fractions of `size`.
    anchor: [f64; 2],
    /// Clockwise around the origin, in degrees.
    rotation: f64,
    /// The vertices of a polygon or polyline, relative to the origin.
    points: Vec<Point>,
}

/// Lists the objects of `layers` that have a [`Class`], by id.
pub(super) fn list_objects<'a>(
    layers: &[Layer<'a>],
    tilesets: &Tilesets,
    tile_size: [f64; 2],
    context: &mut MapContext,
) -> Result<Vec<Object<'a>>, Error> {
    let (mut objects, mut templates) = (Vec::new(), FxHashMap::<&str, Attributes>::default());
    for (layer, element) in
        layers.iter().flat_map(|layer| layer.element.find_children("object").map(move |element| (layer, element)))
    {
        let mut attributes = match element.get_attribute("template").map(|path| templates.entry(path)) {
            Some(Entry::Occupied(entry)) => entry.get().clone(),
            Some(Entry::Vacant(entry)) => {
                let template = read_template(element, entry.key(), context)?;
                entry.insert(template).clone()
            }
            None => Attributes::default(),
        };
        attributes.update(element, tilesets)?;
        let class = CLASS_NAMES
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(attributes.class.trim()))
            .map(|&(_, class)| class);
        if let Some(class) =
            class.or((layer.is_wall || has_wall_property(&attributes.properties)).then_some(Class::Wall))
        {
            let origin = [
                element.parse_number("x")?.unwrap_or(0.0) + layer.offset[0],
                element.parse_number("y")?.unwrap_or(0.0) + layer.offset[1],
            ];
            let (id, shape) = (element.parse_number("id")?.unwrap_or(0), attributes.build_shape(origin, tile_size));
            objects.push(Object {
                element,
                id,
                class,
                name: attributes.name,
                properties: attributes.properties,
                shape,
            });
        }
    }
    objects.sort_by_key(|object| object.id);
    Ok(objects)
}

fn read_template(instance: Element, path: &str, context: &mut MapContext) -> Result<Attributes, Error> {
    let path = context.directory.join(path);
    instance.read_linked_file(&path, context, |template, context| {
        let (tilesets, mut attributes) =
            (Tilesets::read(template, path.parent().unwrap_or(&path), context)?, Attributes::default());
        template.find_children("object").try_for_each(|object| attributes.update(object, &tilesets))?;
        Ok(attributes)
    })
}

impl Attributes {
    /// Overrides each value that `object` or its tile states.
    fn update(&mut self, object: Element, tilesets: &Tilesets) -> Result<(), Error> {
        if let Some(tile_id) = object.parse_number::<u32>("gid")?.map(|id| id & TILE_ID_MASK) {
            self.anchor = tilesets.find_anchor(tile_id);
            if let Some(tile) = tilesets.tiles.get(&tile_id) {
                self.class = tile.class.as_ref().filter(|_| self.class.is_empty()).unwrap_or(&self.class).clone();
                tile.properties
                    .iter()
                    .for_each(|(name, value)| _ = self.properties.entry(name).or_insert_with(|| value.clone()));
            }
        }
        self.class = object.get_class().unwrap_or(&self.class).to_owned();
        self.name = object.get_attribute("name").unwrap_or(&self.name).to_owned();
        self.properties.extend(object.read_properties());
        self.size = [
            object.parse_number("width")?.unwrap_or(self.size[0]),
            object.parse_number("height")?.unwrap_or(self.size[1]),
        ];
        self.rotation = object.parse_number("rotation")?.unwrap_or(self.rotation);
        for child in object.children() {
            match child.tag() {
                "ellipse" => self.kind = ShapeKind::Ellipse,
                "polygon" => (self.kind, self.points) = (ShapeKind::Polygon, parse_points(child)?),
                "polyline" => (self.kind, self.points) = (ShapeKind::Polyline, parse_points(child)?),
                _ => {}
            }
        }
        Ok(())
    }

    fn build_shape(&self, origin: Point, tile_size: [f64; 2]) -> Shape {
        let corners = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]]
            .map(|corner: Point| [0, 1].map(|axis| (corner[axis] - self.anchor[axis]) * self.size[axis]));
        let points =
            if matches!(self.kind, ShapeKind::Polygon | ShapeKind::Polyline) { &self.points[..] } else { &corners };
        let (sin, cos) = self.rotation.to_radians().sin_cos();
        let transform = |&[x, y]: &Point| {
            [(origin[0] + x * cos - y * sin) / tile_size[0], (origin[1] + x * sin + y * cos) / tile_size[1]]
        };
        Shape { kind: self.kind, vertices: points.iter().map(transform).collect() }
    }
}

fn parse_points(element: Element) -> Result<Vec<Point>, Error> {
    let text = element.get_attribute("points").unwrap_or("");
    let parse_point = |point: &str| point.split_once(',').and_then(|(x, y)| Some([x.parse().ok()?, y.parse().ok()?]));
    let points: Option<Vec<Point>> = text.split_whitespace().map(parse_point).collect();
    points
        .filter(|points| !points.is_empty())
        .ok_or_else(|| element.point(Error::new(format!("{} is not a list of x,y points", quote(text)))))
}
