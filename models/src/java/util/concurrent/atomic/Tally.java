package java.util.concurrent.atomic;

import basl.model.Atomic;
import basl.model.Machine;

/**
 * A total that the real classes spread over cells. Reading it takes two steps, and any of the
 * updates that come between them may be missed.
 */
abstract class Tally extends Number {
    final long identity;
    volatile long total;
    private Reading readings;

    private record Update(long operand, Update earlier) {}

    private static final class Reading {
        final boolean resets;
        Update noticed;
        Reading next;

        Reading(boolean resets) {
            this.resets = resets;
        }
    }

    Tally(long identity) {
        this.identity = identity;
        total = identity;
    }

    abstract long combineOperands(long left, long right);

    /** Stores the result of an update, unless the total has changed since it was computed. */
    @Atomic
    final boolean commitUpdate(long old, long result, long operand) {
        if (total != old) {
            return false;
        }
        for (Reading reading = readings; reading != null; reading = reading.next) {
            if (Machine.choose(0, 1) == 1) {
                reading.noticed = new Update(operand, reading.noticed);
                if (reading.resets) {
                    return true;
                }
            }
        }
        total = result;
        return true;
    }

    final long readTotal(boolean resets) {
        Reading reading = new Reading(resets);
        long sum = begin(reading);
        for (Update update = end(reading); update != null; update = update.earlier) {
            sum = combineOperands(sum, update.operand);
        }
        return sum;
    }

    @Atomic
    private long begin(Reading reading) {
        if (readings != null && (reading.resets || readings.resets)) {
            Machine.doubt("an adder is read while it is being reset; use an AtomicLong");
        }
        reading.next = readings;
        readings = reading;
        long start = total;
        if (reading.resets) {
            total = identity;
        }
        return start;
    }

    @Atomic
    private Update end(Reading reading) {
        if (readings == reading) {
            readings = reading.next;
        }
        for (Reading other = readings; other != null; other = other.next) {
            if (other.next == reading) {
                other.next = reading.next;
            }
        }
        return reading.noticed;
    }

    @Override
    public long longValue() {
        return readTotal(false);
    }

    @Override
    public int intValue() {
        return (int) readTotal(false);
    }

    @Override
    public float floatValue() {
        return readTotal(false);
    }

    @Override
    public double doubleValue() {
        return readTotal(false);
    }

    @Override
    public String toString() {
        return Long.toString(readTotal(false));
    }
}
