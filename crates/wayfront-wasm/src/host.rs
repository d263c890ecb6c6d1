//! The imports from JavaScript: the error class, and file access.

use std::io;
use std::path::Path;

use wasm_bindgen::prelude::*;
use wayfront::{Error, Scenario};

#[wasm_bindgen(raw_module = "../errors.js")]
extern "C" {
    pub type InputError;

    #[wasm_bindgen(constructor)]
    fn new(message: &str, line: Option<usize>, column: Option<usize>) -> InputError;
}

#[wasm_bindgen(raw_module = "../files.js")]
extern "C" {
    #[wasm_bindgen(catch, js_name = readFile)]
    fn read_host_file(path: &str) -> Result<Vec<u8>, HostError>;

    type HostError;

    #[wasm_bindgen(method, getter)]
    fn message(this: &HostError) -> String;
}

pub type Result<T, E = InputError> = std::result::Result<T, E>;

impl From<Error> for InputError {
    fn from(error: Error) -> Self {
        let (line, column) = error.position().unzip();
        Self::new(&error.to_string(), line, column)
    }
}

#[wasm_bindgen(start)]
fn install_file_reader() {
    Scenario::set_file_reader(|path: &Path| {
        read_host_file(&path.to_string_lossy()).map_err(|error| io::Error::other(error.message()))
    });
}
