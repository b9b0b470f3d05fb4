package java.util.concurrent;

import basl.model.From;
import basl.model.Patch;
import basl.model.Replace;

/** These only ask to spin before they park, or to stripe. On one processor they do neither. */
@From({"java.util.concurrent.ConcurrentHashMap", "java.util.concurrent.Exchanger",
    "java.util.concurrent.LinkedTransferQueue", "java.util.concurrent.Phaser",
    "java.util.concurrent.SynchronousQueue", "java.util.concurrent.atomic."})
@Patch("java.lang.Runtime")
final class SpinPatch {
    @Replace
    int availableProcessors() {
        return 1;
    }
}
