package java.util.concurrent.atomic;

import basl.model.Atomic;

/** A sum to which adding is atomic, and of which reading is not. */
public class LongAdder extends Tally {
    public LongAdder() {
        super(0);
    }

    @Override
    final long combineOperands(long left, long right) {
        return left + right;
    }

    @Atomic
    public void add(long amount) {
        commitUpdate(total, total + amount, amount);
    }

    public void increment() {
        add(1);
    }

    public void decrement() {
        add(-1);
    }

    public long sum() {
        return readTotal(false);
    }

    public long sumThenReset() {
        return readTotal(true);
    }

    public void reset() {
        readTotal(true);
    }
}
