package dev.freshet.server.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.storage.blob.BlobStore;
import java.util.Map;

/// The tokens and roles of the released store: how they were written, and what they must be.
public final class ReleasedAccounts {
  private static final Accounts.Token TOKEN = new Accounts.Token("id", "loader", 1, 1L << 47);

  private ReleasedAccounts() {}

  public static void write(BlobStore store) {
    new AccountLog(store)
        .update(
            none ->
                none.plus(Secrets.hash("secret"), TOKEN)
                    .with("viewer", AccessRole.READER)
                    .with("loader", AccessRole.WRITER)
                    .with("owner", AccessRole.ADMIN));
  }

  public static void check(BlobStore store) {
    assertThat(new AccountLog(store).current())
        .isEqualTo(
            new Accounts(
                Map.of(Secrets.hash("secret"), TOKEN),
                Map.of(
                    "viewer",
                    AccessRole.READER,
                    "loader",
                    AccessRole.WRITER,
                    "owner",
                    AccessRole.ADMIN)));
  }
}
