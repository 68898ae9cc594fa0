package io.bennu.bundle;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.apache.commons.compress.archivers.zip.ZipFile;

/**
 * The build step that writes the jar; it is not itself in the jar. Maven's packaging plugins
 * compress every entry again, which is slow for RocksDB's native libraries. This copies them as
 * they are.
 */
public final class Assembler {
  /** The entry by which the driver knows a bennu-hbase.jar of its own build. */
  static final String BUILD = "bennu-build";

  private static final String SERVICES = "META-INF/services/";

  /** Files that each library has its own of: licences, notices and the like. */
  private static final Pattern ABOUT_THE_LIBRARY = Pattern.compile(
      "(?i)(META-INF/(resources/webjars/.*/)?)?[^/]*(LICENSE|NOTICE|DEPENDENCIES|HISTORY)[^/]*");

  /** What only a jar's own class loader reads, and RocksDB's builds for unusual processors. */
  private static final Pattern UNUSED = Pattern.compile(
      "module-info\\.class|META-INF/(MANIFEST\\.MF|INDEX\\.LIST|[^/]*\\.(SF|DSA|RSA)"
          + "|(maven|versions|native-image|proguard)/.*)"
          + "|librocksdbjni-linux(32|-ppc64le|-s390x|-riscv64).*");

  /** A WebJar has many builds of its library. The console serves only these few files. */
  private static final Pattern UNSERVED = Pattern.compile("META-INF/resources/webjars/[^/]+/[^/]+/"
      + "(?!(LICENSE.*|css/ace\\.css|dist/chart\\.umd\\.min\\.js"
      + "|src-min-noconflict/(ace|mode-sql|ext-language_tools)\\.js)$).*");

  /** It uses only the JDK and the driver's public class, so it needs no stand-in. */
  private static final String DATA_SOURCE = "io/bennu/jdbc/BennuDataSource.class";

  /** All that a region server sees of bennu-hbase.jar. */
  private static final String COPROCESSOR = "io/bennu/hbase/BennuCoprocessor";

  private final ZipArchiveOutputStream out;
  private final String folder;
  private final Set<String> stored;
  private final Set<String> written = new HashSet<>();
  private final Map<String, ByteArrayOutputStream> services = new TreeMap<>();

  Assembler(ZipArchiveOutputStream out, String folder, Set<String> stored) {
    this.stored = stored;
    this.out = out;
    this.folder = folder;
  }

  /**
   * Takes the jar to write, the jar of public classes, and the classpath to hide in it. The second,
   * which is the module's artifact, is then replaced by a copy of the first.
   */
  public static void main(String[] args) throws IOException, InterruptedException {
    Path jar = Path.of(args[0]).normalize();
    Path artifact = Path.of(args[1]);
    String[] libraries = args[2].split(File.pathSeparator, -1);
    Path launcherJar = jar.resolveSibling("launcher").resolve("bennu.jar");
    assemble(launcherJar, artifact, libraries, "", Set.of());
    Set<String> rehearsed = Launcher.prepare(launcherJar, artifact.resolveSibling("rehearsal"));
    assemble(jar, artifact, libraries, PrivateClasses.FOLDER, rehearsed);
    Files.copy(jar, artifact, REPLACE_EXISTING);
  }

  /**
   * With no folder to hide the libraries in, the stand-ins are left out.
   *
   * @param stored the entries to leave uncompressed, so that they load sooner
   */
  private static void assemble(
      Path jar, Path publicJar, String[] libraries, String folder, Set<String> stored)
      throws IOException {
    Path draft = Path.of(publicJar + ".draft");
    try (ZipArchiveOutputStream out = new ZipArchiveOutputStream(draft);
        ZipFile zip = ZipFile.builder().setPath(publicJar).get()) {
      zip.copyRawEntries(
          out, entry -> !folder.isEmpty() || entry.getName().equals(JarFile.MANIFEST_NAME));
      Assembler assembler = new Assembler(out, folder, stored);
      assembler.add(libraries);
      assembler.write(folder + BUILD, build(libraries), ZipEntry.STORED);
    }
    // A server that is running from the old jar keeps reading the old file.
    Files.createDirectories(jar.getParent());
    Files.move(draft, jar, ATOMIC_MOVE);
  }

  /** A checksum of Bennu's own classes among the libraries. */
  static byte[] build(String[] libraries) throws IOException {
    long sum = 0;
    for (String library : libraries) {
      if (isOwn(Path.of(library))) {
        try (JarFile jar = new JarFile(library)) {
          sum += jar.stream()
              .filter(entry -> entry.getName().endsWith(".class"))
              .mapToLong(ZipEntry::getCrc)
              .sum();
        }
      }
    }
    return Long.toHexString(sum).getBytes(StandardCharsets.UTF_8);
  }

  static boolean isOwn(Path library) {
    return library.getFileName().toString().startsWith("bennu-");
  }

  void add(String[] libraries) throws IOException {
    if (!folder.isEmpty()) {
      write(folder, new byte[0], ZipEntry.STORED);
    }
    for (String library : libraries) {
      add(Path.of(library));
    }
    for (var service : services.entrySet()) {
      write(folder + service.getKey(), service.getValue().toByteArray(), ZipEntry.STORED);
    }
  }

  private void add(Path library) throws IOException {
    boolean own = isOwn(library);
    Prelinker linker = new Prelinker();
    try (ZipFile zip = ZipFile.builder().setPath(library).get()) {
      for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
        String name = entry.getName();
        if (entry.isDirectory()
            || UNUSED.matcher(name).matches()
            || UNSERVED.matcher(name).matches()) {
          continue;
        }
        if (name.startsWith(SERVICES)) {
          addProviders(name, zip.getInputStream(entry));
        } else if (ABOUT_THE_LIBRARY.matcher(name).matches()) {
          copy(zip, entry, "META-INF/licenses/" + library.getFileName() + "/" + name);
        } else if (own && name.endsWith(".class") && !isShown(name)) {
          linker.add(read(zip, entry));
        } else if (stored.contains(name) && !isShown(name)) {
          write(folder + name, read(zip, entry), ZipEntry.STORED);
        } else {
          copy(zip, entry, isShown(name) ? name : folder + name);
        }
      }
    }
    for (var linked : linker.link().entrySet()) {
      write(
          folder + linked.getKey(),
          linked.getValue(),
          stored.contains(linked.getKey()) ? ZipEntry.STORED : ZipEntry.DEFLATED);
    }
  }

  private boolean isShown(String name) {
    return folder.equals(PrivateClasses.FOLDER)
        ? name.equals(DATA_SOURCE) || name.replace('/', '.').startsWith(PrivateClasses.CELL_API)
        : name.startsWith(COPROCESSOR);
  }

  private static byte[] read(ZipFile zip, ZipArchiveEntry entry) throws IOException {
    try (InputStream in = zip.getInputStream(entry)) {
      return in.readAllBytes();
    }
  }

  private void addProviders(String service, InputStream providers) throws IOException {
    try (providers) {
      var merged = services.computeIfAbsent(service, name -> new ByteArrayOutputStream());
      providers.transferTo(merged);
      merged.write('\n');
    }
  }

  /** As on a classpath, the first library that has a name wins. */
  private void copy(ZipFile zip, ZipArchiveEntry entry, String name) throws IOException {
    if (!written.add(name)) {
      return;
    }
    ZipArchiveEntry renamed = new ZipArchiveEntry(name);
    renamed.setMethod(entry.getMethod());
    renamed.setCrc(entry.getCrc());
    renamed.setSize(entry.getSize());
    renamed.setCompressedSize(entry.getCompressedSize());
    renamed.setTime(entry.getTime());
    out.addRawArchiveEntry(renamed, zip.getRawInputStream(entry));
  }

  void write(String name, byte[] contents, int method) throws IOException {
    if (!written.add(name)) {
      return;
    }
    ZipArchiveEntry entry = new ZipArchiveEntry(name);
    entry.setMethod(method);
    entry.setSize(contents.length);
    out.putArchiveEntry(entry);
    out.write(contents);
    out.closeArchiveEntry();
  }
}
