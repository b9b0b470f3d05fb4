import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;

/** Builders, and what sets a virtual thread apart. */
public class VirtualThreads {
    static final InheritableThreadLocal<String> INHERITED = new InheritableThreadLocal<>();
    static final ScopedValue<String> SCOPED = ScopedValue.newInstance();

    static void describe() {
        Thread self = Thread.currentThread();
        System.out.println("'" + self.getName() + "' " + self.isVirtual() + " " + self.isDaemon()
                + " " + self.getPriority() + " " + self.getThreadGroup().getName()
                + " " + INHERITED.get() + " " + SCOPED.orElse("unbound"));
    }

    static void finish(Thread thread) {
        try {
            thread.join();
        } catch (InterruptedException unexpected) {
            throw new IllegalStateException(unexpected);
        }
    }

    public static void main(String[] args) throws Exception {
        Runnable task = VirtualThreads::describe;
        INHERITED.set("inherited");
        finish(Thread.startVirtualThread(task));
        finish(Thread.ofVirtual().name("named").inheritInheritableThreadLocals(false).start(task));
        finish(Thread.ofPlatform().daemon().priority(3).start(task));
        finish(Thread.startVirtualThread(() -> finish(Thread.ofPlatform().start(task))));
        ThreadFactory factory = Thread.ofVirtual().name("worker-", 7).factory();
        System.out.println(factory.newThread(task).getName() + factory.newThread(task).getName());

        Thread parked = Thread.ofVirtual().unstarted(LockSupport::park);
        parked.run();
        parked.setPriority(1);
        System.out.println(parked.getState() + " " + parked.getPriority());
        parked.start();
        LockSupport.unpark(parked);
        synchronized (parked) {
            parked.join();
        }
        System.out.println(parked.join(Duration.ZERO) + " " + parked.getThreadGroup());

        ScopedValue.where(SCOPED, "outer").run(() -> {
            ScopedValue.where(SCOPED, "inner").run(task);
            describe();
            finish(Thread.startVirtualThread(task));
        });
        try (var tasks = Executors.newVirtualThreadPerTaskExecutor()) {
            System.out.println(tasks.submit(() -> Thread.currentThread().isVirtual()).get());
        }
        throw new Error("end");
    }
}
