package cardgrader;

import java.util.function.IntSupplier;

/** No game: calls a probe, for {@code grader doctor}. */
public final class GameAdapter implements Adapter {
    private final Lane lane;
    private final IntSupplier probe;

    public GameAdapter(Lane lane) throws ReflectiveOperationException {
        this.lane = lane;
        this.probe = lane.newPlayer(IntSupplier.class);
    }

    @Override
    public int play(byte[] events, int from, int to) {
        lane.calling("run");
        return probe.getAsInt();
    }
}
