//! Generates the JavaScript bindings of a WebAssembly module: `wayfront-bindgen MODULE OUTPUT_DIRECTORY`.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, module, output_directory] = &Vec::from_iter(std::env::args())[..] else {
        return Err("expected the arguments MODULE and OUTPUT_DIRECTORY".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).web(true)?.typescript(true).omit_default_module_path(false).out_name("wayfront");
    bindgen.remove_name_section(true).remove_producers_section(true);
    Ok(bindgen.generate(output_directory)?)
}
