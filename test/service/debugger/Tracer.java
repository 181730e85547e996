import com.sun.jdi.*;
import com.sun.jdi.connect.*;
import com.sun.jdi.event.*;
import com.sun.jdi.request.*;
import java.util.*;

/** Steps through a program with JDI, as an IDE does, and prints each stop with the variables of every frame. */
public class Tracer {
    public static void main(String[] args) throws Exception {
        for (String port : args) {
            trace(attach(port));
            System.out.println("--");
        }
    }

    static VirtualMachine attach(String port) throws Exception {
        AttachingConnector connector = Bootstrap.virtualMachineManager().attachingConnectors().stream()
                .filter(each -> each.name().endsWith("SocketAttach")).findFirst().get();
        Map<String, Connector.Argument> arguments = connector.defaultArguments();
        arguments.get("hostname").setValue("127.0.0.1");
        arguments.get("port").setValue(port);
        return connector.attach(arguments);
    }

    static void trace(VirtualMachine vm) throws Exception {
        EventRequestManager requests = vm.eventRequestManager();
        ClassPrepareRequest prepare = requests.createClassPrepareRequest();
        prepare.addClassFilter("Stepped");
        prepare.enable();
        for (; ; ) {
            EventSet events = vm.eventQueue().remove();
            for (Event event : events) {
                if (event instanceof VMDeathEvent) return;
                if (event instanceof ClassPrepareEvent prepared) {
                    requests.createBreakpointRequest(prepared.referenceType().methodsByName("begin").get(0).location()).enable();
                } else if (event instanceof LocatableEvent stop) {
                    requests.deleteEventRequest(event.request());
                    // HotSpot also stops in the classes that it makes for lambdas.
                    if (stop.location().lineNumber() > 0) System.out.println(describe(stop.thread()));
                    if (stop.location().method().name().equals("end")) continue;
                    StepRequest step = requests.createStepRequest(stop.thread(), StepRequest.STEP_LINE, StepRequest.STEP_INTO);
                    step.addClassFilter("Stepped*");
                    // HotSpot does not step into an initialiser that it runs while linking.
                    step.addClassExclusionFilter("Stepped$Late");
                    step.addCountFilter(1);
                    step.enable();
                }
            }
            events.resume();
        }
    }

    static String describe(ThreadReference thread) throws Exception {
        List<String> frames = new ArrayList<>();
        for (StackFrame frame : thread.frames()) {
            Location location = frame.location();
            if (!location.declaringType().name().startsWith("Stepped") || location.lineNumber() < 0) continue;
            Map<String, String> values = new TreeMap<>();
            frame.getValues(frame.visibleVariables())
                    .forEach((variable, value) -> values.put((variable.isArgument() ? "^" : "") + variable.name(), show(value)));
            frames.add(location.method().name() + ":" + location.lineNumber() + " " + show(frame.thisObject()) + " " + values);
        }
        return String.join(" < ", frames);
    }

    static String show(Value value) {
        if (value instanceof ArrayReference array) return array.getValues().stream().map(Tracer::show).toList().toString();
        if (value instanceof StringReference || !(value instanceof ObjectReference)) return String.valueOf(value);
        return value.type().name().replaceAll("\\$\\$Lambda.*", "");
    }
}
