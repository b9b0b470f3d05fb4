package java.util.concurrent;

import basl.concurrent.Waits;
import basl.model.Atomic;
import basl.model.Machine;

/** A barrier whose parties come and go. Phasers with parents are not supported. */
public class Phaser {
    private static final int MAX_PARTIES = 65_535;
    /** Flags above the phase in the result of an arrival. */
    private static final long LAST = 1L << 32;
    private static final long UNREGISTERED = 1L << 33;

    /** Negative once terminated. */
    private volatile int phase;
    private volatile int parties;
    private volatile int unarrived;
    private boolean isAdvancing;

    public Phaser() {
        this(0);
    }

    public Phaser(int parties) {
        if (parties < 0 || parties > MAX_PARTIES) {
            throw new IllegalArgumentException("Illegal number of parties");
        }
        this.parties = parties;
        unarrived = parties;
    }

    public int register() {
        return enrol(1);
    }

    public int bulkRegister(int count) {
        if (count < 0) {
            throw new IllegalArgumentException();
        }
        return count == 0 ? phase : enrol(count);
    }

    @Atomic
    private int enrol(int count) {
        Machine.await(!isAdvancing || phase < 0, this);
        if (count > MAX_PARTIES - parties) {
            Machine.unsupported("more than 65535 parties of a Phaser");
        }
        if (phase >= 0) {
            parties += count;
            unarrived += count;
        }
        return phase;
    }

    public int arrive() {
        return (int) report(false);
    }

    public int arriveAndDeregister() {
        return (int) report(true);
    }

    public int arriveAndAwaitAdvance() {
        long arrival = count(false);
        if ((arrival & LAST) != 0) {
            return advance((int) arrival);
        }
        return awaitOther((int) checked(arrival));
    }

    private long report(boolean leaves) {
        long arrival = checked(count(leaves));
        if ((arrival & LAST) != 0) {
            advance((int) arrival);
        }
        return arrival;
    }

    private static long checked(long arrival) {
        if ((arrival & UNREGISTERED) != 0) {
            throw new IllegalStateException("Attempted arrival of unregistered party");
        }
        return arrival;
    }

    @Atomic
    private long count(boolean leaves) {
        if (phase < 0) {
            return phase & LAST - 1;
        }
        if (unarrived == 0) {
            return UNREGISTERED;
        }
        if (leaves) {
            parties--;
        }
        isAdvancing = --unarrived == 0;
        return isAdvancing ? phase | LAST : phase;
    }

    /** The number of the next phase. */
    private int advance(int from) {
        return beginNext(onAdvance(from, parties));
    }

    @Atomic
    private int beginNext(boolean terminates) {
        isAdvancing = false;
        if (phase < 0) {
            return phase;
        }
        int next = phase + 1 & Integer.MAX_VALUE;
        phase = terminates ? next | Integer.MIN_VALUE : next;
        unarrived = terminates ? 0 : parties;
        return next;
    }

    protected boolean onAdvance(int phase, int registeredParties) {
        return registeredParties == 0;
    }

    public int awaitAdvance(int from) {
        return awaitOther(from);
    }

    private int awaitOther(int from) {
        int other = awaitChange(from);
        Waits.riskPermit();
        return other;
    }

    @Atomic
    private int awaitChange(int from) {
        Machine.await(from < 0 || phase != from, this);
        return from < 0 ? from : phase;
    }

    public int awaitAdvanceInterruptibly(int from) throws InterruptedException {
        Waits.conclude(awaitOtherOrGiveUp(from, false));
        return awaitOther(from);
    }

    public int awaitAdvanceInterruptibly(int from, long timeout, TimeUnit unit)
            throws InterruptedException, TimeoutException {
        if (!Waits.conclude(awaitOtherOrGiveUp(from, Waits.canExpire(timeout, unit)))) {
            throw new TimeoutException();
        }
        return awaitOther(from);
    }

    @Atomic
    private boolean awaitOtherOrGiveUp(int from, boolean isTimed) {
        return Waits.until(from < 0 || phase != from, isTimed, this);
    }

    @Atomic
    public void forceTermination() {
        phase |= Integer.MIN_VALUE;
    }

    public final int getPhase() {
        return phase;
    }

    public boolean isTerminated() {
        return phase < 0;
    }

    public int getRegisteredParties() {
        return parties;
    }

    @Atomic
    public int getArrivedParties() {
        return parties - unarrived;
    }

    public int getUnarrivedParties() {
        return unarrived;
    }

    public Phaser getParent() {
        return null;
    }

    public Phaser getRoot() {
        return this;
    }

    @Override
    public String toString() {
        return super.toString() + describe();
    }

    @Atomic
    private String describe() {
        int arrived = parties - unarrived;
        return "[phase = " + phase + " parties = " + parties + " arrived = " + arrived + "]";
    }
}
