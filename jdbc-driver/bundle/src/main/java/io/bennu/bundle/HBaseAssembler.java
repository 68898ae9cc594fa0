package io.bennu.bundle;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.ZipEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;

/**
 * The build step that writes bennu-hbase.jar; it is not itself in a jar. The jar has three folders:
 *
 * <ul>
 *   <li>{@code core}, for a region server: what a client has in bennu-jdbc.jar
 *   <li>{@code cluster}, for both: the rest of Bennu
 *   <li>{@code client}, for a client: what a region server has in HBase
 * </ul>
 */
public final class HBaseAssembler {
  private static final String FOLDER = "BENNU-HBASE/";
  private static final String LICENCES = "META-INF/licenses/README.md";

  private HBaseAssembler() {}

  /**
   * Takes the jar to write, the HBase module's jar, a file with that module's classpath, and the
   * classpath that bennu-jdbc.jar holds.
   */
  public static void main(String[] args) throws IOException {
    String[] driver = args[3].split(File.pathSeparator, -1);
    Map<String, String> inDriver = new HashMap<>();
    for (String library : driver) {
      inDriver.put(withoutVersion(library), library);
    }
    List<String> core = new ArrayList<>();
    List<String> cluster = new ArrayList<>(List.of(args[1]));
    List<String> client = new ArrayList<>();
    for (String library :
        Files.readString(Path.of(args[2])).strip().split(File.pathSeparator, -1)) {
      String name = withoutVersion(library);
      if (!inDriver.containsKey(name)) {
        (Assembler.isOwn(Path.of(library)) ? cluster : client).add(library);
      } else if (!name.equals("rocksdbjni")) {
        core.add(inDriver.get(name));
      }
    }
    Path draft = Path.of(args[1] + ".draft");
    try (ZipArchiveOutputStream out = new ZipArchiveOutputStream(draft)) {
      Assembler top = new Assembler(out, "", Set.of());
      top.write(FOLDER, new byte[0], ZipEntry.STORED);
      top.write(FOLDER + Assembler.BUILD, Assembler.build(driver), ZipEntry.STORED);
      try (InputStream licences = HBaseAssembler.class.getResourceAsStream("/" + LICENCES)) {
        top.write(LICENCES, licences.readAllBytes(), ZipEntry.DEFLATED);
      }
      add(out, "core/", core);
      add(out, "cluster/", cluster);
      add(out, "client/", client);
    }
    Files.move(draft, Path.of(args[0]), ATOMIC_MOVE);
  }

  private static void add(ZipArchiveOutputStream out, String folder, List<String> libraries)
      throws IOException {
    new Assembler(out, FOLDER + folder, Set.of()).add(libraries.toArray(String[]::new));
  }

  private static String withoutVersion(String library) {
    return Path.of(library).getFileName().toString().replaceFirst("-\\d.*", "");
  }
}
