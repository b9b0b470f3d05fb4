package java.lang;

/** A natural number of any size, with just enough arithmetic to convert floating-point numbers. */
final class Natural {
    private static final int LIMB_BITS = 30;
    private static final int LIMB_MASK = (1 << LIMB_BITS) - 1;

    /** The least significant comes first, and the last is not zero. */
    private final int[] limbs;
    private final int size;

    private Natural(int[] limbs) {
        int used = limbs.length;
        while (used > 0 && limbs[used - 1] == 0) {
            used--;
        }
        this.limbs = limbs;
        size = used;
    }

    static Natural of(long value) {
        return new Natural(new int[] {
            (int) value & LIMB_MASK,
            (int) (value >> LIMB_BITS) & LIMB_MASK,
            (int) (value >> 2 * LIMB_BITS),
        });
    }

    private int limb(int index) {
        return index < size ? limbs[index] : 0;
    }

    /** This times a factor, plus another times a sign. The result must not be negative. */
    private Natural combine(int factor, Natural other, int sign) {
        int[] result = new int[(size > other.size ? size : other.size) + 1];
        long carry = 0;
        for (int i = 0; i < result.length; i++) {
            carry += (long) limb(i) * factor + other.limb(i) * sign;
            result[i] = (int) carry & LIMB_MASK;
            carry >>= LIMB_BITS;
        }
        return new Natural(result);
    }

    Natural plus(Natural other) {
        return combine(1, other, 1);
    }

    Natural minus(Natural other) {
        return combine(1, other, -1);
    }

    Natural times(int factor) {
        return combine(factor, this, 0);
    }

    /** This times a power of a small base. A negative exponent counts as zero. */
    Natural timesPower(int base, int exponent) {
        Natural product = this;
        int factor = 1;
        for (int i = 0; i < exponent; i++) {
            if (factor > LIMB_MASK / base) {
                product = product.times(factor);
                factor = 1;
            }
            factor *= base;
        }
        return product.times(factor);
    }

    int compareTo(Natural other) {
        int i = size > other.size ? size : other.size;
        while (i > 0 && limb(i) == other.limb(i)) {
            i--;
        }
        return limb(i) - other.limb(i);
    }

    int bitLength() {
        return size == 0 ? 0
                : (size - 1) * LIMB_BITS + Long.SIZE - Long.numberOfLeadingZeros(limbs[size - 1]);
    }
}
