export const PROGRAM_HELP = `
FILE is a .dex, .apk, .jar, .aar or .class file, or a directory of classes.
@NAME stands for the arguments in the text file NAME.

Examples:
  dexheap fit app.apk --input export.json -- export.json
  dexheap run app.apk -- 5000
  dexheap -Xmx64m -cp classes.dex:gson.jar com.example.Main 100
  dexheap call app.apk --method com.example.Strings.decrypt -- hex:6f6e 7
  dexheap test app.apk app-androidTest.apk --budget 48m
  dexheap inspect app.hprof --report heap.html
  dexheap dump app.apk --class com.example.Main
  dexheap dx build/classes -o classes.dex --stats

Exit codes:
  0, 1   the program ended; it threw (run passes on the program's own code)
  2      bad input or usage
  69     the program needs something that Android has and dexheap lacks
  70     a bug in dexheap
  124    a limit on time, steps, threads or output ran out`;

export const RUN_HELP = `
Android's options (SIZE is a whole number with k, m or g):
  -XmxSIZE                    the limit with largeHeap (512m); alone, sets both
  -XX:HeapGrowthLimit=SIZE    the limit without largeHeap (256m)
  -XmsSIZE                    the starting size (16m), which is only checked
  -XssSIZE                    the size of the main thread's stack; on Dalvik, of all
  -XX:HeapMinFree=SIZE, -XX:HeapMaxFree=SIZE, -XX:HeapTargetUtilization=RATIO,
  -XX:ForegroundHeapGrowthMultiplier=RATIO
                              how the heap grows after a collection
  -Xint                       interpret only
  -Xcomp                      compile every method at its first call
  -verbose:gc                 log each collection as the runtime would
  -Xtarget-sdk-version:N      the app's target (default: the manifest's)
  -DKEY=VALUE                 set a system property
  -agentlib:jdwp=OPTIONS      debug, with the options that an IDE prints

Examples:
  dexheap run app.apk
  dexheap run classes.dex gson.jar --main com.example.Main -Xmx48m -- 5000
  dexheap run app.apk --service 0
  dexheap run app.apk --report timeline.html --trace trace.json
  dexheap run app.jar --debug 5005
  dexheap run app.jar --cpu-profile app.cpuprofile --allocation-profile app.pprof
  dexheap run app.apk --large-heap --timeout 30`;

export const FIT_HELP = `
It takes Android's options too: see dexheap run --help. The seed is 0 by default.

Exit code 0 means that the program fits: on the device if --device or -Xmx names
one, else on at least one. 1 means that it does not, or fails for another reason.

Examples:
  dexheap fit app.jar gson.jar --input export.json -- export.json
  dexheap fit app.apk --method com.example.Importer.load --scale 1000..5000000 -- '{n}'
  dexheap fit app.apk --device phone.txt --baseline 40m --report fit.html`;

export const DUMP_HELP = `
Examples:
  dexheap dump classes.dex
  dexheap dump app.apk --class com.example.Main`;

export const DX_HELP = `
Examples:
  dexheap dx build/classes -o classes.dex
  dexheap dx app.jar guava.jar -o app-dex.jar
  dexheap dx gson.jar --stats`;

export const DEVICES_HELP = `
Examples:
  dexheap devices
  dexheap devices go-edition --json
  adb shell getprop > phone.txt && dexheap devices phone.txt`;

export const LAYOUT_HELP = `
Examples:
  dexheap layout app.apk com.example.Importer
  dexheap layout app.apk 'int[100]' --runtime dalvik`;
