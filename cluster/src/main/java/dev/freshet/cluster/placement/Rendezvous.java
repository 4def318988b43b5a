package dev.freshet.cluster.placement;

import dev.freshet.cluster.membership.Member;
import dev.freshet.storage.vector.Hashes;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/// Places keys on members by rendezvous hashing. Every node gets the same answer, and a member that
/// joins or leaves moves only its own share, so the others' caches stay useful. One that restarts
/// at the same address gets its share back.
public final class Rendezvous {
  private Rendezvous() {}

  /// The owner of `key`. A member's share follows its threads.
  public static Member ownerOf(long key, List<Member> members) {
    return Collections.max(members, Comparator.comparingDouble(member -> score(key, member)));
  }

  private static double score(long key, Member member) {
    long hash = Hashes.mix(Hashes.mix(key) + member.address().hashCode());
    double uniform = ((double) (hash >>> 12) + 0.5) * 0x1p-52;
    return -member.threads() / Math.log(uniform);
  }
}
