package io.bennu.engine;

import io.bennu.api.Store;
import io.bennu.api.StoreProvider;
import io.bennu.api.access.Login;
import io.bennu.api.error.SqlError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Opens {@code mem:NAME}, which lasts as long as the process, and {@code file:PATH}, which stays
 * open while it has a session.
 */
public final class EngineProvider implements StoreProvider {
  private static final String MEMORY = "mem:";
  private static final String FILE = "file:";

  private static final Map<String, Engine> IN_MEMORY = new ConcurrentHashMap<>();
  private static final Map<Path, Shared> IN_FOLDERS = new HashMap<>();

  private record Shared(Engine engine, AtomicInteger sessions) {}

  @Override
  public boolean accepts(String address) {
    return address.startsWith(MEMORY) || address.startsWith(FILE);
  }

  @Override
  public Store connect(String address, Login login, Duration timeout) {
    if (address.startsWith(MEMORY)) {
      return IN_MEMORY.computeIfAbsent(address, name -> Engine.inMemory()).connect(login);
    }
    Path folder = realFolder(address.substring(FILE.length()));
    Shared shared;
    synchronized (IN_FOLDERS) {
      shared = IN_FOLDERS.computeIfAbsent(
          folder, path -> new Shared(Engine.open(path), new AtomicInteger()));
      shared.sessions.incrementAndGet();
    }
    try {
      return shared.engine.connect(login, () -> release(folder, shared));
    } catch (RuntimeException | Error e) {
      release(folder, shared);
      throw e;
    }
  }

  /** Every spelling of a folder must lead to the one engine that holds its lock. */
  private static Path realFolder(String text) {
    if (text.isBlank()) {
      throw SqlError.CANNOT_CONNECT.with(
          "The URL names no folder. Write it as jdbc:bennu:file:PATH.");
    }
    try {
      Path path = Path.of(text);
      if (Files.isRegularFile(path)) {
        throw SqlError.CANNOT_CONNECT.with(text + " is a file. A database needs a folder.");
      }
      return (Files.isDirectory(path) ? path : Files.createDirectories(path)).toRealPath();
    } catch (IOException | InvalidPathException e) {
      throw SqlError.CANNOT_CONNECT.with(
          "Cannot use " + text + " as a database folder (" + e + ").", e);
    }
  }

  private static void release(Path folder, Shared shared) {
    synchronized (IN_FOLDERS) {
      if (shared.sessions.decrementAndGet() == 0) {
        IN_FOLDERS.remove(folder);
        shared.engine.close();
      }
    }
  }
}
