import java.io.File;
import org.graalvm.visualvm.lib.jfluid.heap.*;

/** Has VisualVM's heap library find what retains most, which makes it compute every retained size. */
public class VisualVm {
    public static void main(String[] args) throws Exception {
        Heap heap = HeapFactory.createHeap(new File(args[0]));
        for (Instance instance : heap.getBiggestObjectsByRetainedSize(3)) {
            System.out.println(instance.getJavaClass().getName() + " " + instance.getRetainedSize());
        }
    }
}
