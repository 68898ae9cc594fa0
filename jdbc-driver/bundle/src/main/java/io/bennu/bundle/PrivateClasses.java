package io.bennu.bundle;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.JarURLConnection;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Objects;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * The product and its libraries. They lie in a folder of the jar, where the application's class
 * loader does not look, and their own loader sees only the JDK and the cell API besides. Renaming
 * packages would not do, because RocksDB's native code refers to its classes by name.
 */
public final class PrivateClasses extends URLClassLoader {
  static final String FOLDER = "BENNU-INF/";
  static final String CELL_API = "io.bennu.cells.";

  static {
    registerAsParallelCapable();
  }

  private static final ClassLoader LOADER = create();

  private final ZipFile jar;

  private PrivateClasses(URL folder, ZipFile jar) {
    super("bennu", new URL[] {folder}, new Shared());
    this.jar = jar;
  }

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

  /**
   * Looks in the jar first, as the JDK's loaders would each throw an exception to say that they
   * lack a class. The superclass would also open a URL connection for each one.
   */
  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    ZipEntry entry =
        name.startsWith("java.") ? null : jar.getEntry(FOLDER + name.replace('.', '/') + ".class");
    if (entry == null) {
      return getParent().loadClass(name);
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      return loaded != null ? loaded : define(name, entry);
    }
  }

  private Class<?> define(String name, ZipEntry entry) throws ClassNotFoundException {
    byte[] bytes = new byte[(int) entry.getSize()];
    try (InputStream in = jar.getInputStream(entry)) {
      return defineClass(
          name, bytes, 0, in.readNBytes(bytes, 0, bytes.length), getClass().getProtectionDomain());
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }

  /** RocksDB asks for its native library by this name before it unpacks a copy of its own. */
  @Override
  protected @Nullable String findLibrary(String name) {
    ZipEntry entry = name.startsWith("rocksdbjni-")
        ? jar.getEntry(FOLDER + NativeLibrary.entryName(name))
        : null;
    return entry == null
        ? null
        : NativeLibrary.unpacked(jar, entry, System.getProperty("java.io.tmpdir"));
  }

  /** What the product and the application both see. */
  private static final class Shared extends ClassLoader {
    static {
      registerAsParallelCapable();
    }

    Shared() {
      super(getPlatformClassLoader());
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      return name.startsWith(CELL_API)
          ? PrivateClasses.class.getClassLoader().loadClass(name)
          : super.findClass(name);
    }
  }

  private static ClassLoader create() {
    URL folder = Objects.requireNonNull(
        PrivateClasses.class.getResource("/" + FOLDER), "The jar lacks its folder " + FOLDER);
    try {
      if (folder.openConnection() instanceof JarURLConnection connection) {
        // A cached JarFile is shared, and other code may close it.
        connection.setUseCaches(false);
        return new PrivateClasses(folder, connection.getJarFile());
      }
      // An application server has unpacked the jar.
      return new URLClassLoader("bennu", new URL[] {folder}, new Shared());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
