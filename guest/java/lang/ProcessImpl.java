package java.lang;

import dexheap.io.Refusals;
import java.io.IOException;
import java.util.Map;

/** A guest cannot start processes. */
final class ProcessImpl {
    private ProcessImpl() {}

    static Process start(
            String[] command,
            Map<String, String> environment,
            String directory,
            ProcessBuilder.Redirect[] redirects,
            boolean redirectErrorStream)
            throws IOException {
        throw Refusals.process();
    }
}
