import type { JavaObject } from "./java-object.ts";

/** The guest threw. Thrown from a replacement, it is thrown in the guest. */
export class JavaException extends Error {
  override readonly name = "JavaException";
  readonly className: string;
  /** The Throwable. */
  readonly object: JavaObject;

  constructor(object: JavaObject) {
    const detail = object.get("detailMessage");
    super(detail === null ? object.className : `${object.className}: ${detail}`);
    this.className = object.className;
    this.object = object.keep();
  }

  /** What `printStackTrace` prints, causes included. */
  stackTrace(): string {
    const { bridge } = this.object;
    return bridge.objects.scope(() => {
      const text = bridge.construct("java.io.StringWriter", []);
      this.object.call("printStackTrace(java.io.PrintWriter)", bridge.construct("java.io.PrintWriter(Writer)", [text]));
      return bridge.names.retrace(String(text));
    });
  }
}

/** The guest called `System.exit`. Its VM runs no more code. */
export class GuestExit extends Error {
  override readonly name = "GuestExit";

  constructor(readonly exitCode: number) {
    super(`The program called System.exit(${exitCode}).`);
  }
}
