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
