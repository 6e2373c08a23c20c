//! gnomon as WebAssembly, for the playground.
