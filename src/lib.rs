mod abstraction;
mod concrete;
mod diagnostic;
mod solver;
mod source;
mod syntax;
