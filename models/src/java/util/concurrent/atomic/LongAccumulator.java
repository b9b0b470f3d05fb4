package java.util.concurrent.atomic;

import java.util.function.LongBinaryOperator;

/** Like a LongAdder, for any function in which the order of operands does not matter. */
public class LongAccumulator extends Tally {
    private final LongBinaryOperator function;

    public LongAccumulator(LongBinaryOperator function, long identity) {
        super(identity);
        this.function = function;
    }

    @Override
    final long combineOperands(long left, long right) {
        return function.applyAsLong(left, right);
    }

    public void accumulate(long operand) {
        long old;
        do {
            old = total;
        } while (!commitUpdate(old, combineOperands(old, operand), operand));
    }

    public long get() {
        return readTotal(false);
    }

    public long getThenReset() {
        return readTotal(true);
    }

    public void reset() {
        readTotal(true);
    }
}
