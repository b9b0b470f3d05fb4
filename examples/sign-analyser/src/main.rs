//! Finds the signs that a few `int` functions can return, and whether they can divide by zero.
//!
//! Every fact about arithmetic comes from `specs/sign.basl`, which the build script proves.

include!(concat!(env!("OUT_DIR"), "/sign.rs"));

/// The body of a function of one variable, `x`.
enum Expr {
    X,
    Number(i32),
    Add(&'static Expr, &'static Expr),
    Mul(&'static Expr, &'static Expr),
    Div(&'static Expr, &'static Expr),
    /// `x > 0 ? first : second`
    IfPositive(&'static Expr, &'static Expr),
}

#[derive(Default)]
struct Analysis {
    may_divide_by_zero: bool,
}

impl Analysis {
    /// The signs of `expr`, given the signs of `x`.
    fn signs(&mut self, expr: &Expr, x: SignSet) -> SignSet {
        match *expr {
            // No value of `x` comes this way.
            _ if x.is_empty() => SignSet::EMPTY,
            Expr::X => x,
            Expr::Number(n) => Sign::of(n).to_set(),
            Expr::Add(a, b) => self.signs(a, x) + self.signs(b, x),
            Expr::Mul(a, b) => self.signs(a, x) * self.signs(b, x),
            Expr::Div(a, b) => {
                let (a, b) = (self.signs(a, x), self.signs(b, x));
                self.may_divide_by_zero |= a.div_traps(b);
                a / b
            }
            Expr::IfPositive(first, second) => {
                let x_when = |outcome| x.narrow_gt(Sign::of(0).to_set(), outcome).0;
                self.signs(first, x_when(true)).union(self.signs(second, x_when(false)))
            }
        }
    }
}

fn main() {
    use Expr::{Add, Div, IfPositive, Mul, Number, X};

    let functions = [
        ("x * 0", Mul(&X, &Number(0))),
        ("100 / x", Div(&Number(100), &X)),
        ("x > 0 ? 100 / x : 0", IfPositive(&Div(&Number(100), &X), &Number(0))),
        ("x > 0 ? x + 1 : 1", IfPositive(&Add(&X, &Number(1)), &Number(1))),
    ];
    for (text, body) in functions {
        let mut analysis = Analysis::default();
        let signs = analysis.signs(&body, SignSet::ALL);
        let warning = if analysis.may_divide_by_zero { ", and may divide by zero" } else { "" };
        println!("{text} is in {signs}{warning}");
    }
}
