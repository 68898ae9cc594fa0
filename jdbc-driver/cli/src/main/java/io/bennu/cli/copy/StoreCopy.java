package io.bennu.cli.copy;

import io.bennu.api.admin.AdminReply;
import io.bennu.api.admin.CopyReply;
import io.bennu.api.admin.CopyRequest;
import io.bennu.api.copy.Choice;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.cli.Failures;
import io.bennu.cli.files.Progress;
import io.bennu.jdbc.Stores;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/** Relays a copy from one Bennu to another, reading a piece while the last is being written. */
record StoreCopy(Connection source, Connection target, Report report) {
  void run(Choice choice, boolean withUsers) throws IOException, SQLException {
    ExecutorService reader = Executors.newSingleThreadExecutor();
    try {
      var contents =
          (CopyReply.Contents) Stores.copy(source, new CopyRequest.Export(choice, withUsers));
      Stores.copy(target, new CopyRequest.Import(contents.catalog()));
      contents.notes().forEach(report::note);
      contents.leftOut().forEach(report::leaveOut);
      for (int part = 0; part < contents.parts().size(); part++) {
        copy(part, contents.parts().get(part), reader);
      }
      report.requireVerified();
      Stores.copy(target, new CopyRequest.Publish());
      contents.kinds().forEach(report::copied);
    } catch (BennuException e) {
      throw Failures.followedBy(
          e,
          e.error().sqlState().startsWith("08") || e.error() == SqlError.COMMIT_OUTCOME_UNKNOWN
              ? "The target has all of the copy, or none."
              : "Nothing was copied.");
    } finally {
      reader.shutdown();
    }
  }

  private void copy(int part, CopyReply.Part about, ExecutorService reader) throws IOException {
    Supplier<AdminReply> read = () -> Stores.copy(source, new CopyRequest.Read(part));
    CopyReply.Whole given;
    CopyReply.Whole taken;
    try (Progress.Bar bar = report.bar("Copying " + about.label(), about.estimatedRows())) {
      AdminReply reply = read.get();
      long rows = 0;
      while (reply instanceof CopyReply.Piece piece) {
        CompletableFuture<AdminReply> next = CompletableFuture.supplyAsync(read, reader);
        Stores.copy(target, new CopyRequest.Write(part, piece.bytes()));
        rows += piece.rows();
        bar.stepTo(rows);
        reply = await(next);
      }
      report.requireGoingOn();
      given = (CopyReply.Whole) reply;
      taken = (CopyReply.Whole) Stores.copy(target, new CopyRequest.Finish(part, given.horizon()));
    }
    report.compare(
        about.label(),
        List.of(given.rows(), given.versions()),
        List.of(taken.rows(), taken.versions()));
  }

  private static AdminReply await(CompletableFuture<AdminReply> reply) {
    try {
      return reply.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof BennuException own ? own : e;
    }
  }
}
