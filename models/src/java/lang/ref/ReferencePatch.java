package java.lang.ref;

import basl.model.Atomic;
import basl.model.Before;
import basl.model.From;
import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;
import java.util.Objects;
import java.util.concurrent.ThreadFactory;

/**
 * No reference is ever cleared by a collector. Where one could be, because nothing else leads to
 * its object, the run goes on in doubt. Soft references and the JDK's own caches count as strong.
 */
@Patch("java.lang.ref.Reference")
final class ReferencePatch {
    private Object referent;
    private boolean isWeak;
    /** Holds the referent instead, if the reference is weak. */
    private volatile Weak weak;

    /** The only thing through which an object does not count as reachable. */
    private static final class Weak {
        final Object target;

        Weak(Object target) {
            this.target = target;
        }

        void check() {
            if (!Machine.reachable(target, this)) {
                if (Machine.isKnown("collects")) {
                    Machine.unsupported("collecting an object that only a WeakReference leads to");
                }
                Machine.doubt("an object that only a WeakReference leads to may be collected; "
                        + "keep it in a variable that is used later");
            }
        }
    }

    private native void originalNew(Object referent, ReferenceQueue<?> queue);

    /** It would start the thread that enqueues references. */
    @Replace("<clinit>")
    static void initialise() {}

    @Replace("<init>")
    void refer(Object target, ReferenceQueue<?> queue) {
        if (!Machine.isKnown("refersWeakly") || !isWeak || target == null) {
            originalNew(target, queue);
            return;
        }
        originalNew(null, queue);
        weak = new Weak(target);
        if (queue != null) {
            ((QueuePatch) (Object) queue).register(this);
        }
    }

    @Replace
    Object get() {
        if (Machine.isKnown("refersWeakly")) {
            Weak holder = weak;
            if (holder != null) {
                holder.check();
                return holder.target;
            }
        }
        return referent;
    }

    @Replace
    boolean refersTo0(Object object) {
        return get() == object;
    }

    @Replace
    void clear0() {
        referent = null;
        weak = null;
    }

    /** Those who can tell that a reference has been cleared. */
    @From({"program", "library", "java.util.WeakHashMap", "jdk.internal.ref.PhantomCleanable"})
    @Patch({"java.lang.ref.WeakReference", "java.lang.ref.PhantomReference"})
    static final class WeakPatch {
        @Before("<init>")
        static void weaken(Object self, Object target) {
            Machine.makeKnown("refersWeakly");
            ((ReferencePatch) self).isWeak = true;
        }

        @Before("<init>")
        static void weaken(Object self, Object target, ReferenceQueue<?> queue) {
            weaken(self, target);
        }
    }

    /** It has its own natives. */
    @Patch("java.lang.ref.PhantomReference")
    static final class PhantomPatch {
        @Replace
        static boolean refersTo0(Object self, Object object) {
            return ((ReferencePatch) self).refersTo0(object);
        }

        @Replace
        static void clear0(Object self) {
            ((ReferencePatch) self).clear0();
        }
    }

    /** A cleaner has no thread, so an action runs only when it is asked to. */
    @Patch("java.lang.ref.Cleaner")
    static final class CleanerPatch {
        @Replace
        static Object create() {
            return new CleanerPatch();
        }

        @Replace
        static Object create(ThreadFactory factory) {
            Objects.requireNonNull(factory, "threadFactory");
            return create();
        }

        @Replace
        Object register(Object watched, Runnable action) {
            Objects.requireNonNull(watched, "obj");
            return new Cleaning(Objects.requireNonNull(action, "action"));
        }

        @From({"program", "library"})
        @Before("register")
        static void doubt() {
            if (Machine.isKnown("collects")) {
                Machine.unsupported("collecting an object that a Cleaner watches");
            }
            Machine.doubt("a Cleaner may run its action once the object is collected; "
                    + "call the action yourself");
        }
    }

    private static final class Cleaning implements Cleaner.Cleanable {
        private volatile Runnable action;

        Cleaning(Runnable action) {
            this.action = action;
        }

        @Override
        public void clean() {
            Runnable taken = take();
            if (taken != null) {
                taken.run();
            }
        }

        @Atomic
        private Runnable take() {
            Runnable taken = action;
            action = null;
            return taken;
        }
    }

    /** A list of the references that may come into a queue. */
    private record Registration(Weak reference, Registration next) {}

    /** Asking a queue is asking about all its references. */
    @Patch("java.lang.ref.ReferenceQueue")
    static final class QueuePatch {
        private volatile Registration registered;

        @Atomic
        void register(ReferencePatch reference) {
            registered = new Registration(new Weak(reference), registered);
        }

        @Before({"poll", "remove"})
        void inspect() {
            if (!Machine.isKnown("refersWeakly")) {
                return;
            }
            for (Registration entry = registered; entry != null; entry = entry.next) {
                Weak reference = entry.reference;
                Weak holder = ((ReferencePatch) reference.target).weak;
                if (holder != null && Machine.reachable(reference.target, reference)) {
                    holder.check();
                }
            }
        }

        @Before("remove")
        void inspect(long timeOut) {
            inspect();
        }
    }
}
