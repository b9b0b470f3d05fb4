package java.util.stream;

import basl.model.Machine;
import basl.model.Patch;
import basl.model.Replace;

/** Keeps streams sequential. */
@Patch("java.util.stream.AbstractPipeline")
final class PipelinePatch {
    private PipelinePatch() {}

    @Replace
    static Object parallel(Object self) {
        Machine.unsupported("parallel streams");
        return self;
    }

    @Patch("java.util.Collection")
    static final class CollectionPatch {
        private CollectionPatch() {}

        @Replace
        static Stream<?> parallelStream(Object self) {
            Machine.unsupported("parallel streams");
            return null;
        }
    }
}
