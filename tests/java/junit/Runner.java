import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Has JUnit run the tests in a folder, and prints the worst outcome of each method. */
public final class Runner implements TestExecutionListener {
    private enum Outcome { SKIPPED, HOLDS, VIOLATED }

    private final Map<String, Outcome> outcomes = new TreeMap<>();
    private TestPlan plan;

    @Override
    public void testPlanExecutionStarted(TestPlan started) {
        plan = started;
    }

    @Override
    public void executionSkipped(TestIdentifier test, String reason) {
        note(test, Outcome.SKIPPED);
        plan.getDescendants(test).forEach(inner -> note(inner, Outcome.SKIPPED));
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        switch (result.getStatus()) {
            case FAILED -> {
                note(test, Outcome.VIOLATED);
                plan.getDescendants(test).forEach(inner -> note(inner, Outcome.VIOLATED));
            }
            case SUCCESSFUL -> note(test, test.isTest() ? Outcome.HOLDS : Outcome.SKIPPED);
            default -> note(test, Outcome.SKIPPED);
        }
    }

    private void note(TestIdentifier test, Outcome outcome) {
        if (test.getSource().orElse(null) instanceof MethodSource source) {
            outcomes.merge(source.getClassName() + "." + source.getMethodName(), outcome,
                    (old, other) -> old.compareTo(other) > 0 ? old : other);
        }
    }

    public static void main(String[] args) {
        Runner runner = new Runner();
        var folders = DiscoverySelectors.selectClasspathRoots(Set.of(Path.of(args[0])));
        LauncherFactory.create().execute(
                LauncherDiscoveryRequestBuilder.request().selectors(folders).build(), runner);
        runner.outcomes.forEach((name, outcome) -> System.out.println(name + " " + outcome));
        System.exit(0);
    }
}
