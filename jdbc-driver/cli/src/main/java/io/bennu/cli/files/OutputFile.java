package io.bennu.cli.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedWriter;
import java.io.Closeable;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.Locale;
import java.util.UUID;
import java.util.zip.GZIPOutputStream;

/**
 * A UTF-8 file that takes its name only once it is whole, so a failure leaves an older one as it
 * was. It is gzipped if its name ends in {@code .gz}.
 */
public final class OutputFile implements Closeable {
  private static final int BUFFER = 1 << 16;

  private final Path target;
  private final Path written;
  private final Writer writer;

  public OutputFile(File file) throws IOException {
    Path path = file.toPath().toAbsolutePath();
    boolean replaces = Files.isRegularFile(path);
    target = replaces ? path.toRealPath() : path;
    boolean device = !replaces && Files.exists(path);
    written = device ? target : target.resolveSibling(".bennu-" + UUID.randomUUID() + ".part");
    if (!device && !Files.isWritable(replaces ? target : requireNonNull(target.getParent()))) {
      throw new IOException(file + " cannot be written. Check its folder and its permissions.");
    }
    OutputStream out = new FileOutputStream(written.toFile());
    if (!device) {
      written.toFile().deleteOnExit();
    }
    var permissions = Files.getFileAttributeView(written, PosixFileAttributeView.class);
    if (replaces && permissions != null) {
      permissions.setPermissions(Files.getPosixFilePermissions(target));
    }
    boolean gzip = file.getName().toLowerCase(Locale.ROOT).endsWith(".gz");
    writer = new BufferedWriter(
        new OutputStreamWriter(gzip ? new GZIPOutputStream(out, BUFFER) : out, UTF_8), BUFFER);
  }

  public Writer writer() {
    return writer;
  }

  public void finish() throws IOException {
    writer.close();
    if (!written.equals(target)) {
      // Or a power cut could leave the name on a file that lacks its rows.
      try (FileChannel file = FileChannel.open(written, StandardOpenOption.WRITE)) {
        file.force(false);
      }
    }
    Files.move(written, target, StandardCopyOption.ATOMIC_MOVE);
  }

  /** Discards a file that was not finished. */
  @Override
  public void close() throws IOException {
    try {
      writer.close();
    } finally {
      if (!written.equals(target)) {
        Files.deleteIfExists(written);
      }
    }
  }
}
