package io.bennu.hbase;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.hbase.CoprocessorEnvironment;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessor;
import org.apache.hadoop.hbase.coprocessor.RegionObserver;

/**
 * The class to name in {@code hbase.coprocessor.region.classes}. All others lie in folders of the
 * jar, where HBase's class loader does not look, so neither side meets the other's libraries.
 */
@SuppressWarnings("rawtypes") // As in HBase's interface.
public final class BennuCoprocessor implements RegionCoprocessor {
  private static final ClassLoader HIDDEN = new URLClassLoader(
      "bennu", new URL[] {folder("core"), folder("cluster")}, new HBaseClasses());

  private final RegionCoprocessor real;

  public BennuCoprocessor() throws ReflectiveOperationException {
    real = HIDDEN
        .loadClass("io.bennu.hbase.server.RegionHooks")
        .asSubclass(RegionCoprocessor.class)
        .getConstructor()
        .newInstance();
  }

  @Override
  public void start(CoprocessorEnvironment environment) throws IOException {
    real.start(environment);
  }

  @Override
  public void stop(CoprocessorEnvironment environment) throws IOException {
    real.stop(environment);
  }

  @Override
  public Optional<RegionObserver> getRegionObserver() {
    return real.getRegionObserver();
  }

  private static URL folder(String name) {
    return Objects.requireNonNull(
        BennuCoprocessor.class.getResource("/BENNU-HBASE/" + name + "/"),
        "A region server needs target/bennu-hbase.jar, and not the Maven artifact.");
  }

  /** The JDK, Hadoop and HBase. */
  private static final class HBaseClasses extends ClassLoader {
    static {
      registerAsParallelCapable();
    }

    HBaseClasses() {
      super(getPlatformClassLoader());
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      return name.startsWith("org.apache.hadoop.") || name.startsWith("org.apache.hbase.")
          ? RegionCoprocessor.class.getClassLoader().loadClass(name)
          : super.findClass(name);
    }
  }
}
