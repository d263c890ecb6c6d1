//! Moving objects: patrols, traffic, a fleet's robots and the agent.

use super::label;
use super::label::Label;
use crate::base::tick::Tick;
use crate::draw::graphics::color::Color;
use crate::draw::graphics::symbol::Symbol;
use crate::draw::scene::Scene;
use crate::grid::cell::Cell;
use crate::model::obstacle::{AgentId, Obstacle};
use crate::model::route::Route;

#[derive(Clone, Copy)]
pub(crate) struct Sprite<'a> {
    pub symbol: Symbol,
    pub role: Role<'a>,
}

#[derive(Clone, Copy)]
pub(crate) enum Role<'a> {
    Patrol(usize),
    Traffic(AgentId, &'a Route),
    Robot(usize, &'a Route),
    Agent(&'a Route),
}

impl<'a> Sprite<'a> {
    /// Lists the sprites of `scene` in drawing order, the agent last.
    pub fn list_all(scene: &Scene<'a>) -> Vec<Self> {
        let traffic = scene.world.traffic().filter(|_| !scene.traffic_is_fleet());
        let traffic = traffic.map(|(id, route)| (Symbol::Traffic, Role::Traffic(id, route)));
        let patrols = (0..scene.world.patrols().len()).map(|index| (Symbol::Patrol(None), Role::Patrol(index)));
        let robots = scene.robots().enumerate();
        let robots = robots.map(|(index, route)| (Symbol::Robot(Color::for_robot(index)), Role::Robot(index, route)));
        let agent = scene.route().map(|route| (Symbol::Agent, Role::Agent(route)));
        traffic.chain(patrols).chain(robots).chain(agent).map(|(symbol, role)| Self { symbol, role }).collect()
    }

    /// Returns the sprite's cell and symbol at `tick`, if it is present.
    pub fn get_state(&self, scene: &Scene, tick: Tick) -> Option<(Cell, Symbol)> {
        match self.role {
            Role::Patrol(index) => {
                let patrol = &scene.world.patrols()[index];
                Some((patrol.cell_at(tick)?, Symbol::Patrol(patrol.facing_at(tick))))
            }
            Role::Traffic(_, route) | Role::Robot(_, route) | Role::Agent(route) => {
                Some((route.cell_at(tick)?, self.symbol))
            }
        }
    }

    /// Returns the sprite's name in messages.
    pub fn describe(&self, scene: &Scene) -> String {
        match self.role {
            Role::Patrol(index) => label::describe_obstacle(scene.world.identify_patrol(index)),
            Role::Traffic(id, _) => label::describe_obstacle(Obstacle::Traffic(id)),
            Role::Robot(index, _) => format!("robot {index}"),
            Role::Agent(_) => "the agent".to_owned(),
        }
    }

    /// Returns the name label of a patrol that is on `cell`.
    pub fn create_label(&self, scene: &Scene, cell: Cell) -> Option<Label> {
        let Role::Patrol(index) = self.role else { return None };
        let name = scene.world.patrols()[index]
            .name
            .as_deref()
            .filter(|_| scene.world.patrols().len() <= Label::MAX_NAMED_OBSTACLES)?;
        Some(Label::above(cell, name))
    }
}
