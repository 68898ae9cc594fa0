package io.bennu.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.api.StoreProvider;
import io.bennu.api.error.SqlError;
import io.bennu.cells.Family;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.security.CodeSource;
import org.jspecify.annotations.Nullable;

/**
 * Loads the client in {@code bennu-hbase.jar}, which is on the application's class path or beside
 * the driver's jar. Its classes lie in folders, so the application never meets its Hadoop.
 */
final class HBaseJar extends URLClassLoader {
  private static final String NAME = "bennu-hbase.jar";
  private static final String FOLDER = "BENNU-HBASE/";

  /** Both jars have it, and it is the same if their classes are. */
  private static final String BUILD = "bennu-build";

  private static final ClassLoader DRIVER = HBaseJar.class.getClassLoader();

  /** The driver's jar shows the cell API to the application, and hides the rest. */
  private static final ClassLoader APPLICATION = Family.class.getClassLoader();

  private static @Nullable StoreProvider provider;

  static {
    registerAsParallelCapable();
  }

  private HBaseJar(URL folder) throws IOException {
    super(NAME, new URL[] {new URL(folder + "cluster/"), new URL(folder + "client/")}, DRIVER);
  }

  static synchronized StoreProvider provider() {
    try {
      if (provider == null) {
        URL folder = find();
        checkBuild(folder);
        provider = new HBaseJar(folder)
            .loadClass("io.bennu.hbase.client.HBaseProvider")
            .asSubclass(StoreProvider.class)
            .getConstructor()
            .newInstance();
      }
      return provider;
    } catch (IOException | ReflectiveOperationException | LinkageError e) {
      throw SqlError.CANNOT_CONNECT.with("Cannot load " + NAME + ": " + e, e);
    }
  }

  private static URL find() throws IOException {
    URL folder = APPLICATION.getResource(FOLDER);
    CodeSource driver = Family.class.getProtectionDomain().getCodeSource();
    if (folder == null && driver != null && driver.getLocation() != null) {
      try (var beside = new URLClassLoader(new URL[] {new URL(driver.getLocation(), NAME)}, null)) {
        folder = beside.findResource(FOLDER);
      }
    }
    if (folder == null) {
      throw SqlError.CANNOT_CONNECT.with("An HBase URL needs " + NAME
          + " on the class path, or beside bennu-jdbc.jar. Build it with mvn -Phbase package.");
    }
    return folder;
  }

  private static void checkBuild(URL folder) throws IOException {
    try (InputStream own = DRIVER.getResourceAsStream(BUILD)) {
      if (own == null) {
        return; // The driver is not in its jar.
      }
      try (InputStream other = new URL(folder + BUILD).openStream()) {
        String[] builds = {
          new String(own.readAllBytes(), UTF_8), new String(other.readAllBytes(), UTF_8)
        };
        if (!builds[0].equals(builds[1])) {
          throw SqlError.CANNOT_CONNECT.with(
              "bennu-jdbc.jar is of build %s, and %s of build %s. Take both from the same build."
                  .formatted(builds[0], NAME, builds[1]));
        }
      }
    }
  }

  /** The cluster's settings are the application's to give. */
  @Override
  public @Nullable URL findResource(String name) {
    return name.endsWith("-site.xml") ? APPLICATION.getResource(name) : super.findResource(name);
  }
}
