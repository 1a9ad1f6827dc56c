//! Writes the JavaScript for a WebAssembly file, as `wasm-bindgen --target nodejs` does.

fn main() {
    let [_, input, folder] = &std::env::args().collect::<Vec<_>>()[..] else {
        panic!("bind IN OUT")
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(input).nodejs(true).unwrap().generate(folder).unwrap();
}
