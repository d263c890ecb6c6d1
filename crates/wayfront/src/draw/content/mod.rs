//! What a scene shows, in cell coordinates. Every output format draws this.

pub(super) mod activity;
pub(super) mod animation;
pub(super) mod captions;
pub(super) mod cell_symbols;
pub(super) mod frame;
pub(super) mod gates;
pub(super) mod label;
mod lanes;
pub(super) mod legend;
pub(super) mod marker;
pub(super) mod polyline;
pub(super) mod route_line;
mod shading;
pub(super) mod sprite;
pub(super) mod static_layers;
pub(super) mod visibility;
