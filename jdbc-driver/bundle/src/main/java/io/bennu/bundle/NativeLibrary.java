package io.bennu.bundle;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * Keeps RocksDB's library unpacked from one process to the next, which saves each a tenth of a
 * second. It lies in a temporary folder that only its user can enter.
 */
final class NativeLibrary {
  private static final Set<PosixFilePermission> OWNER_ONLY =
      PosixFilePermissions.fromString("rwx------");

  private NativeLibrary() {}

  static String entryName(String library) {
    return System.mapLibraryName(library).replace(".dylib", ".jnilib");
  }

  /** The path of a true copy of the entry, or null if there can be none that is safe to load. */
  static @Nullable String unpacked(ZipFile jar, ZipEntry entry, String temporaryFolder) {
    String user = System.getProperty("user.name");
    try {
      Path folder = Path.of(temporaryFolder, "bennu-" + user).toAbsolutePath();
      if (!isPrivate(folder, user)) {
        return null;
      }
      Path copy = folder.resolve(
          Long.toHexString(entry.getCrc()) + "-" + Path.of(entry.getName()).getFileName());
      if (!isCopy(copy, entry)) {
        unpack(jar, entry, copy);
      }
      return copy.toString();
    } catch (IOException | UnsupportedOperationException | InvalidPathException e) {
      return null; // RocksDB then unpacks it for this process alone, and reports any failure.
    }
  }

  private static boolean isPrivate(Path folder, String user) throws IOException {
    if (!Files.exists(folder, LinkOption.NOFOLLOW_LINKS)) {
      Files.createDirectory(folder, PosixFilePermissions.asFileAttribute(OWNER_ONLY));
    }
    PosixFileAttributes found =
        Files.readAttributes(folder, PosixFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
    return found.isDirectory()
        && found.permissions().equals(OWNER_ONLY)
        && found.owner().getName().equals(user);
  }

  /** A crash of the machine may have left a copy that is damaged. */
  private static boolean isCopy(Path copy, ZipEntry entry) throws IOException {
    if (!Files.exists(copy)) {
      return false;
    }
    try (FileChannel file = FileChannel.open(copy)) {
      CRC32 sum = new CRC32();
      sum.update(file.map(FileChannel.MapMode.READ_ONLY, 0, file.size()));
      return sum.getValue() == entry.getCrc();
    }
  }

  /** In one step, as another process may be loading the copy or making it too. */
  private static void unpack(ZipFile jar, ZipEntry entry, Path copy) throws IOException {
    Path draft =
        copy.resolveSibling(ProcessHandle.current().pid() + "-" + System.nanoTime() + ".draft");
    try (InputStream in = jar.getInputStream(entry)) {
      Files.copy(in, draft);
      Files.move(draft, copy, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }
}
