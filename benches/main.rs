//! The benchmarks. `./x bench [NAME]...` runs the sections with these names, or all.

mod compiler;
mod domains;
mod editor;
mod examples;
mod java;
mod measure;
mod reduction;
mod spad;
mod spin;
mod typestate;
mod unbounded;

fn main() {
    let chosen: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let first = [
        compiler::SECTIONS,
        domains::SECTIONS,
        java::SECTIONS,
        reduction::SECTIONS,
        spad::SECTIONS,
    ];
    for (name, run) in first
        .into_iter()
        .chain([editor::SECTIONS, spin::SECTIONS, typestate::SECTIONS, unbounded::SECTIONS])
        .flatten()
    {
        if chosen.is_empty() || chosen.iter().any(|word| word == name) {
            println!("\n{name}");
            run(&measure::Bench(tempfile::tempdir().unwrap()));
        }
    }
}
