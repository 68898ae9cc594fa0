package io.bennu.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.bench.client.Job;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.UserPrincipal;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.nio.file.attribute.UserPrincipalNotFoundException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** A private PostgreSQL server on loopback, behind a random password that is quick to check. */
final class Postgres {
  private static final File DEBIAN_VERSIONS = new File("/usr/lib/postgresql");

  private final Path programs;
  private final Path folder;
  private final List<String> asUser = new ArrayList<>();

  private Postgres(Path folder) throws IOException {
    this.folder = folder;
    programs = findPrograms();
    // PostgreSQL refuses to run as root.
    if (System.getProperty("user.name").equals("root")) {
      UserPrincipal user = unprivilegedUser();
      Files.setOwner(folder, user);
      asUser.addAll(List.of("runuser", "-u", user.getName(), "--"));
    }
  }

  /** Returns the JDBC URL, once the server is ready. */
  static String start(Workspace space, Job job) throws IOException, InterruptedException {
    Postgres postgres = new Postgres(space.folder());
    String password = UUID.randomUUID().toString();
    Path passwordFile = Files.writeString(space.folder().resolve("password"), password);
    Files.setOwner(passwordFile, Files.getOwner(space.folder()));
    postgres.run(
        "initdb",
        "--username=bench",
        "--pwfile=password",
        "--auth=md5",
        "--locale=C",
        "--encoding=UTF8",
        "--no-sync");
    int port = freePort();
    Files.writeString(
        space.folder().resolve("data/postgresql.conf"),
        settings(port, job.forced()),
        StandardOpenOption.APPEND);
    space.onClose(() -> postgres.run("pg_ctl", "--mode=immediate", "--wait", "stop"));
    postgres.run("pg_ctl", "--log=server.log", "--wait", "start");
    return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=bench&password=" + password;
  }

  /** With fsync off, a commit still waits for its write to reach the operating system. */
  private static String settings(int port, boolean forced) {
    return """
        listen_addresses = '127.0.0.1'
        port = %s
        unix_socket_directories = ''
        fsync = %s
        shared_buffers = 2GB
        effective_cache_size = 8GB
        work_mem = 256MB
        maintenance_work_mem = 512MB
        max_wal_size = 16GB
        checkpoint_timeout = 30min
        random_page_cost = 1.1
        jit = off
        max_parallel_workers_per_gather = %s
        """.formatted(port, forced ? "on" : "off", Runtime.getRuntime().availableProcessors());
  }

  private void run(String program, String... args) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(asUser);
    command.addAll(List.of(programs.resolve(program).toString(), "--pgdata=data"));
    command.addAll(List.of(args));
    Process process = new ProcessBuilder(command)
        .directory(folder.toFile())
        .redirectErrorStream(true)
        .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException(program + " failed: " + output.strip());
    }
  }

  private UserPrincipal unprivilegedUser() throws IOException {
    UserPrincipalLookupService users = folder.getFileSystem().getUserPrincipalLookupService();
    try {
      return users.lookupPrincipalByName("postgres");
    } catch (UserPrincipalNotFoundException e) {
      return users.lookupPrincipalByName("nobody");
    }
  }

  private static Path findPrograms() throws IOException {
    Stream<Path> onPath = Stream.of(
            System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
        .map(Path::of);
    Stream<Path> debian = Stream.ofNullable(DEBIAN_VERSIONS.listFiles())
        .flatMap(Stream::of)
        .sorted(Comparator.reverseOrder())
        .map(version -> version.toPath().resolve("bin"));
    return Stream.concat(onPath, debian)
        .filter(bin -> Files.isExecutable(bin.resolve("initdb")))
        .map(Path::toAbsolutePath)
        .findFirst()
        .orElseThrow(() -> new IOException(
            "initdb is not on PATH; install PostgreSQL or leave it out of --contestants"));
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
