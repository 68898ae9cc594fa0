package io.bennu.bundle;

import java.net.URL;
import java.net.URLClassLoader;
import java.util.Objects;

/**
 * The product and its libraries. They lie in a folder of the jar, where the application's class
 * loader does not look, and their own loader sees only the JDK besides. Renaming packages would not
 * do, because RocksDB's native code refers to its classes by name.
 */
public final class PrivateClasses {
  static final String FOLDER = "BENNU-INF/";

  private static final ClassLoader LOADER =
      new URLClassLoader("bennu", new URL[] {folder()}, ClassLoader.getPlatformClassLoader());

  private PrivateClasses() {}

  /** The real class that has the name of this stand-in. */
  public static Class<?> behind(Class<?> standIn) throws ClassNotFoundException {
    return LOADER.loadClass(standIn.getName());
  }

  /** Makes the private loader this thread's context class loader, and returns the one it had. */
  public static ClassLoader enter() {
    ClassLoader previous = Thread.currentThread().getContextClassLoader();
    Thread.currentThread().setContextClassLoader(LOADER);
    return previous;
  }

  private static URL folder() {
    return Objects.requireNonNull(
        PrivateClasses.class.getResource("/" + FOLDER), "The jar lacks its folder " + FOLDER);
  }
}
