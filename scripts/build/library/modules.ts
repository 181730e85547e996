/** The JDK modules, besides java.base, that the class library is made of. At run time they are all one module. */
export const EXTRA_MODULES = [
  "java.logging",
  "jdk.unsupported",
  "java.sql",
  "java.xml",
  "jdk.charsets",
  "jdk.crypto.ec",
  "jdk.random",
  "jdk.zipfs",
  "jdk.localedata",
];
export const MODULES = ["java.base", ...EXTRA_MODULES];

/** The part of java.desktop that Android has: bound properties. */
export const DESKTOP_CLASSES = /^java\/beans\/((Indexed)?PropertyChange|ChangeListenerMap)/;
