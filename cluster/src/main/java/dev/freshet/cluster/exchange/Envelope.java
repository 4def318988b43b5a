package dev.freshet.cluster.exchange;

import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.BatchCodec;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/// What the two ends of an exchange tell each other.
sealed interface Envelope {
  Channel.Wire<Envelope> WIRE = new Codec();

  Endpoint from();

  Endpoint to();

  /// Rows, which cost one credit.
  ///
  /// @param sequence counts this sender's parcels to this receiver, so that a lost one is noticed
  /// @param splits the splits whose rows are now all sent
  record Parcel(
      Endpoint from, Endpoint to, int sequence, boolean last, List<Integer> splits, Payload payload)
      implements Envelope {}

  /// Leave to send more parcels.
  record Credit(Endpoint from, Endpoint to, int parcels) implements Envelope {}

  /// A batch, or its bytes until a compute thread needs it.
  sealed interface Payload {
    Batch open();

    long retainedBytes();

    byte[] bytes();
  }

  /// A batch from this node.
  record Local(Batch open) implements Payload {
    @Override
    public long retainedBytes() {
      return open.retainedBytes();
    }

    @Override
    public byte[] bytes() {
      return BatchCodec.encode(open);
    }
  }

  /// A batch on its way between nodes.
  record Encoded(byte[] bytes) implements Payload {
    @Override
    public Batch open() {
      return BatchCodec.decode(bytes);
    }

    @Override
    public long retainedBytes() {
      return bytes.length;
    }
  }

  /// The fields in order, after a flag for which record it is.
  final class Codec implements Channel.Wire<Envelope> {
    @Override
    public byte[] encode(Envelope envelope) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try (DataOutputStream out = new DataOutputStream(bytes)) {
        write(out, envelope.from());
        write(out, envelope.to());
        out.writeBoolean(envelope instanceof Credit);
        switch (envelope) {
          case Credit credit -> out.writeInt(credit.parcels());
          case Parcel parcel -> {
            out.writeInt(parcel.sequence());
            out.writeBoolean(parcel.last());
            out.writeInt(parcel.splits().size());
            for (int split : parcel.splits()) {
              out.writeInt(split);
            }
            out.write(parcel.payload().bytes());
          }
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      return bytes.toByteArray();
    }

    @Override
    public Envelope decode(byte[] bytes) {
      try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes))) {
        Endpoint from = read(in);
        Endpoint to = read(in);
        if (in.readBoolean()) {
          return new Credit(from, to, in.readInt());
        }
        int sequence = in.readInt();
        boolean last = in.readBoolean();
        List<Integer> splits = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
          splits.add(in.readInt());
        }
        byte[] batch = Arrays.copyOfRange(bytes, bytes.length - in.available(), bytes.length);
        return new Parcel(from, to, sequence, last, splits, new Encoded(batch));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    private static void write(DataOutputStream out, Endpoint endpoint) throws IOException {
      out.writeUTF(endpoint.query());
      out.writeInt(endpoint.exchange());
      out.writeUTF(endpoint.node());
      out.writeInt(endpoint.stage());
      out.writeInt(endpoint.lane());
    }

    private static Endpoint read(DataInputStream in) throws IOException {
      return new Endpoint(in.readUTF(), in.readInt(), in.readUTF(), in.readInt(), in.readInt());
    }
  }
}
