//! Runs the manual's examples.
//!
//! A code block whose fence names a file, as in "```toml door.toml", is saved under that name. If the next line begins
//! with "Answer:", the file is solved. If the next block is fenced "```error", loading the file must print just that.

use wayfront::{Kind, Outcome, Scenario, TripSpec};

use crate::{create_directory, get_repository_path, solve_and_check};

/// The outcome, in the same terms as `claim`.
fn answer(scenario: &Scenario, claim: &str) -> String {
    match (solve_and_check(scenario, &TripSpec::default()), &scenario.kind) {
        (Outcome::Found(route), Kind::Roads(roads)) => roads.segments(&route).join(", "),
        (Outcome::Found(route), _) if claim.starts_with("legs") => format!("legs {:?}", route.legs()),
        (Outcome::Found(route), _) => format!("arrival {}", route.arrival()),
        (other, _) => other.status().to_owned(),
    }
}

/// Returns how many examples it ran.
fn run(page: &str) -> usize {
    let (page, files) =
        (std::fs::read_to_string(get_repository_path(page)).unwrap().replace("\r\n", "\n"), create_directory(&[]));
    let pieces: Vec<&str> = page.split("```").collect();
    let mut examples = 0;
    for at in (1..pieces.len()).step_by(2) {
        let (fence, text) = pieces[at].split_once('\n').unwrap();
        let Some((_, name)) = fence.split_once(' ') else { continue };
        let path = files.path().join(name);
        std::fs::write(&path, text).unwrap();
        if let Some(claim) = pieces[at + 1].trim_start().strip_prefix("Answer: `") {
            let claim = claim.split('`').next().unwrap();
            assert_eq!(answer(&Scenario::load(path).unwrap(), claim), claim, "{name}");
            examples += 1;
        } else if let Some(message) = pieces.get(at + 2).and_then(|block| block.strip_prefix("error\n")) {
            assert_eq!(Scenario::parse_named(text, name).unwrap_err().to_string(), message.trim_end());
            examples += 1;
        }
    }
    assert_eq!(examples, page.matches("Answer:").count() + page.matches("```error").count());
    examples
}

#[test]
fn the_examples_of_the_rules_hold() {
    assert!(run("docs/rules.md") > 0);
}

#[test]
fn the_examples_of_the_formats_hold() {
    assert!(run("docs/formats.md") > 0);
}
