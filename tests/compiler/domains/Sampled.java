import java.util.List;

/** Prints results on random elements. {@code sampled.rs} prints the same. */
final class Sampled {
  private static final long[] EDGES = {0, 0, Long.MIN_VALUE, 1L << 32};
  private static final double[] SPECIAL = {0.0 / 0.0, 1 / 0.0, -1 / 0.0, 0.0, -0.0};
  private static long state = 1;

  private static long next() {
    state = state * 6364136223846793005L + 1442695040888963407L;
    return EDGES[(int) (state >> 20 & 3)] + (state >> (state >> 30 & 63));
  }

  private static Floats floats(long n) {
    return Floats.of((n & 15) < SPECIAL.length ? SPECIAL[(int) (n & 15)] : n / 7.0);
  }

  private static String hex(double n) {
    return Long.toHexString(Double.doubleToRawLongBits(n));
  }

  private static void show(Range a, Range b, StringBuilder out) {
    for (Range result : List.of(a.add(b), a.sub(b), a.mul(b), a.div(b), a.rem(b), a.and(b),
        a.or(b), a.xor(b), a.shl(b), a.shr(b), a.ushr(b))) {
      out.append(result.isBottom() ? "{}" : result.lo() + " " + result.hi()).append('\n');
    }
  }

  private static void show(Bits a, Bits b, StringBuilder out) {
    for (Bits result : List.of(a.add(b), a.sub(b), a.mul(b), a.div(b), a.rem(b), a.and(b),
        a.shl(b), a.shr(b))) {
      out.append(result.isBottom() ? "{}\n" : "%x %x\n".formatted(result.value(), result.mask()));
    }
    out.append(a.testLt(b).canBe(true)).append('\n');
  }

  private static void show(Floats a, Floats b, StringBuilder out) {
    for (Floats result : List.of(a.add(b), a.sub(b), a.mul(b), a.div(b), a.rem(b))) {
      out.append(hex(result.lo()) + " " + hex(result.hi()) + " " + result.nan() + "\n");
    }
  }

  public static void main(String[] arguments) {
    StringBuilder out = new StringBuilder();
    for (int round = 0; round < 500; round++) {
      long x = next();
      long y = next();
      long p = next();
      long q = next();
      show(Range.of(x).join(Range.of(p)), Range.of(y).join(Range.of(q)), out);
      show(Bits.of(x).join(Bits.of(x ^ p & q)), Bits.of(y).join(Bits.of(y ^ q & 9)), out);
      show(floats(x).join(floats(p)), floats(y).join(floats(q)), out);
    }
    System.out.print(out);
  }
}
