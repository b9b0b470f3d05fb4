// violates: nothing
// jars: slf4j-api.jar slf4j-jdk14.jar

import java.util.Map;
import org.slf4j.MDC;

/** Main hands a copy of its diagnostic context to a worker, and their changes stay apart. */
public class Slf4jMdcPerThread {
    public static void main(String[] args) throws Exception {
        MDC.put("request", "17");
        Map<String, String> context = MDC.getCopyOfContextMap();
        Thread worker = new Thread(() -> {
            MDC.setContextMap(context);
            MDC.put("step", "load");
            assert "17".equals(MDC.get("request"));
        });
        worker.start();
        MDC.put("request", "18");
        worker.join();
        assert "18".equals(MDC.get("request"));
        assert MDC.get("step") == null;
    }
}
