//! Runs the `console` examples of the manual, from the repository's root.

#[test]
fn the_examples_print_what_the_manual_says() {
    std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).unwrap();
    trycmd::TestCases::new()
        .case("docs/command.md")
        .case("docs/analysis.md")
        .case("docs/pictures.md")
        .case("docs/fleets.md");
}
