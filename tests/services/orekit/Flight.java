import java.lang.reflect.Proxy;
import java.util.*;
import org.hipparchus.geometry.euclidean.threed.Vector3D;
import org.hipparchus.ode.nonstiff.DormandPrince853Integrator;
import org.orekit.attitudes.LofOffset;
import org.orekit.bodies.*;
import org.orekit.data.*;
import org.orekit.files.ccsds.definitions.FrameFacade;
import org.orekit.files.ccsds.ndm.ParserBuilder;
import org.orekit.files.general.EphemerisFile;
import org.orekit.forces.ForceModel;
import org.orekit.forces.drag.*;
import org.orekit.forces.gravity.HolmesFeatherstoneAttractionModel;
import org.orekit.forces.gravity.potential.*;
import org.orekit.forces.maneuvers.ConstantThrustManeuver;
import org.orekit.frames.*;
import org.orekit.models.earth.atmosphere.HarrisPriester;
import org.orekit.orbits.*;
import org.orekit.propagation.*;
import org.orekit.propagation.numerical.NumericalPropagator;
import org.orekit.time.*;
import org.orekit.utils.*;

/**
 * Has Orekit fly a manoeuvre and read Gonogo's files of it, and prints what it finds at closest approach as JSON, in EME2000
 * and SI units. The inputs are system properties. It needs none of Orekit's data files.
 */
public class Flight {
  static final double MU = Constants.EGM96_EARTH_MU;
  static final double RADIUS_M = Constants.EGM96_EARTH_EQUATORIAL_RADIUS;
  /** The air is scaled to a measured drag, so the mass cancels. */
  static final double MASS_KG = 100;

  /** EGM96 to degree and order 4, normalised. */
  static final double[][] COSINES = {
    {1},
    {0, 0},
    {-4.84165371736e-4, -1.86987635955e-10, 2.43914352398e-6},
    {9.57254173792e-7, 2.02998882184e-6, 9.04627768605e-7, 7.21072657057e-7},
    {5.39873863789e-7, -5.36321616971e-7, 3.50694105785e-7, 9.90771803829e-7, -1.88560802735e-7},
  };
  static final double[][] SINES = {
    {0},
    {0, 0},
    {0, 1.19528012031e-9, -1.40016683654e-6},
    {0, 2.48513158716e-7, -6.19025944205e-7, 1.41435626958e-6},
    {0, -4.73440265853e-7, 6.62671572540e-7, -2.00928369177e-7, 3.08853169333e-7},
  };

  final Frame inertial = FramesFactory.getEME2000();
  final Frame earthFixed = FramesFactory.getGTOD(false);
  final ForceModel gravity = new HolmesFeatherstoneAttractionModel(
      earthFixed, GravityFieldFactory.getNormalizedProvider(RADIUS_M, MU, TideSystem.TIDE_FREE, COSINES, SINES));
  final HarrisPriester air = new HarrisPriester(
      new AnalyticalSolarPositionProvider(), new OneAxisEllipsoid(RADIUS_M, Constants.WGS84_EARTH_FLATTENING, earthFixed), 6);
  final ParserBuilder parsers = new ParserBuilder().withMu(MU);

  final AbsoluteDate tca = new AbsoluteDate(System.getProperty("tca"), TimeScalesFactory.getUTC());
  final SpacecraftState atTca = readState(readNumbers("state"));
  /** Five numbers for each burn: its start in seconds from closest approach, its length, and its delta-v in RTN. */
  final double[] burns = readNumbers("burns");
  final double areaM2 = findAreaM2(readNumbers("sedrWPerKg")[0]);

  public static void main(String[] arguments) {
    replaceDataFiles();
    System.out.println(new Flight().report());
  }

  static void replaceDataFiles() {
    var context = DataContext.getDefault();
    // Every date here is after the leap second of 2017.
    context.getTimeScales().addUTCTAIOffsetsLoader(() -> List.of(new OffsetModel(new DateComponents(2017, 1, 1), 37)));
    // The parsers look up a message's centre, and the OCM's makes its default frame, ICRF, before it reads the one that is given.
    for (var name : List.of(CelestialBodyFactory.EARTH, CelestialBodyFactory.SOLAR_SYSTEM_BARYCENTER))
      context.getCelestialBodies().addCelestialBodyLoader(name, Flight::standInFor);
  }

  static CelestialBody standInFor(String name) {
    return (CelestialBody) Proxy.newProxyInstance(Flight.class.getClassLoader(), new Class<?>[] {CelestialBody.class},
        (self, method, none) -> switch (method.getName()) {
          case "getName" -> name;
          case "getGM" -> MU;
          case "getInertiallyOrientedFrame" -> new Frame(FramesFactory.getGCRF(), Transform.IDENTITY, name, true);
          default -> throw new UnsupportedOperationException(method.getName());
        });
  }

  String report() {
    var start = fly(atTca, tca.shiftedBy(burns[0] - 60), areaM2, List.of());
    var parts = new ArrayList<>(List.of("\"oem\":" + readOem(), "\"ocm\":" + readOcm()));
    var isDrag = System.getProperty("areaRatio") != null;
    parts.add("\"flown\":" + format((isDrag ? flySpell(start) : flyBurns(start)).getPVCoordinates()));
    if (!isDrag) parts.add("\"opmShiftM\":" + Arrays.toString(flyOpm().toArray()));
    return "{" + String.join(",", parts) + "}";
  }

  static double[] readNumbers(String property) {
    return Arrays.stream(System.getProperty(property).split(",")).mapToDouble(Double::parseDouble).toArray();
  }

  SpacecraftState readState(double[] six) {
    return toState(new PVCoordinates(new Vector3D(six[0], six[1], six[2]), new Vector3D(six[3], six[4], six[5])), inertial, tca);
  }

  SpacecraftState toState(PVCoordinates coordinates, Frame frame, AbsoluteDate at) {
    return new SpacecraftState(new CartesianOrbit(coordinates, frame, at, MU)).withMass(MASS_KG);
  }

  static String format(PVCoordinates state) {
    return "{\"positionM\":%s,\"velocityMps\":%s}"
        .formatted(Arrays.toString(state.getPosition().toArray()), Arrays.toString(state.getVelocity().toArray()));
  }

  DragForce dragOn(double area) {
    return new DragForce(air, new IsotropicDrag(area, 2.2));
  }

  SpacecraftState fly(SpacecraftState from, AbsoluteDate to, double area, List<ForceModel> thrusts) {
    var propagator = new NumericalPropagator(new DormandPrince853Integrator(1e-3, 120, 1e-4, 1e-11));
    propagator.setOrbitType(OrbitType.CARTESIAN);
    propagator.setInitialState(from);
    propagator.addForceModel(gravity);
    propagator.addForceModel(dragOn(area));
    thrusts.forEach(propagator::addForceModel);
    return propagator.propagate(to);
  }

  /** The area on which this air takes energy at the message's rate, as a mean over the last orbit before closest approach. */
  double findAreaM2(double sedrWPerKg) {
    var drag = dragOn(1);
    var state = atTca;
    double meanWPerKg = 0;
    int samples = 48;
    for (int sample = 0; sample < samples; sample++) {
      meanWPerKg -= drag.acceleration(state, drag.getParameters()).dotProduct(state.getPVCoordinates().getVelocity()) / samples;
      state = fly(state, state.getDate().shiftedBy(-atTca.getOrbit().getKeplerianPeriod() / samples), 0, List.of());
    }
    return sedrWPerKg / meanWPerKg;
  }

  ForceModel thrust(AbsoluteDate ignition, double durationS, Vector3D deltaVMps, LOF axes) {
    var thrustN = MASS_KG * deltaVMps.getNorm() / durationS;
    return new ConstantThrustManeuver(ignition, durationS, thrustN, 1500, new LofOffset(inertial, axes), deltaVMps.normalize());
  }

  SpacecraftState flyBurns(SpacecraftState start) {
    var thrusts = new ArrayList<ForceModel>();
    for (int at = 0; at < burns.length; at += 5) {
      var deltaVMps = new Vector3D(burns[at + 2], burns[at + 3], burns[at + 4]);
      thrusts.add(thrust(tca.shiftedBy(burns[at]), burns[at + 1], deltaVMps, LOFType.QSW));
    }
    return fly(start, tca, areaM2, thrusts);
  }

  /** Takes only the times from the plan. The force comes from the air. */
  SpacecraftState flySpell(SpacecraftState start) {
    var turned = fly(start, tca.shiftedBy(burns[0]), areaM2, List.of());
    var turnedBack = fly(turned, tca.shiftedBy(burns[0] + burns[1]), areaM2 * readNumbers("areaRatio")[0], List.of());
    return fly(turnedBack, tca, areaM2, List.of());
  }

  static DataSource open(String ending) {
    return new DataSource(System.getProperty("files") + ending);
  }

  /** How far the OPM's manoeuvres move the OPM's own state. */
  Vector3D flyOpm() {
    var opm = parsers.buildOpmParser().parseMessage(open(".opm"));
    var start = toState(opm.getPVCoordinates(), opm.getMetadata().getFrame(), opm.getDate());
    var thrusts = opm.getManeuvers().stream()
        .map(burn -> thrust(burn.getEpochIgnition(), burn.getDuration(), burn.getDV(), toAxes(burn.getReferenceFrame())))
        .toList();
    return fly(start, tca, areaM2, thrusts).getPosition().subtract(fly(start, tca, areaM2, List.of()).getPosition());
  }

  static LOF toAxes(FrameFacade frame) {
    return frame.asOrbitRelativeFrame().getLofType();
  }

  String readOem() {
    var oem = parsers.buildOemParser().parseMessage(open(".oem"));
    return describe(oem, oem.getSegments().stream()
        .flatMap(segment -> segment.getCovarianceMatrices().stream())
        .map(one -> new StateCovariance(one.getCovarianceMatrix(), one.getEpoch(), toAxes(one.getReferenceFrame())))
        .toList());
  }

  String readOcm() {
    var ocm = parsers.buildOcmParser().parseMessage(open(".ocm"));
    return describe(ocm, ocm.getData().getCovarianceBlocks().stream()
        .flatMap(block -> block.getCovariances().stream()
            .map(one -> new StateCovariance(one.getMatrix(), one.getDate(), toAxes(block.getMetadata().getCovReferenceFrame()))))
        .toList());
  }

  /** The state at closest approach, the nearest covariance, and a state near each end of every segment, where interpolation is worst. */
  String describe(EphemerisFile<?, ?> file, List<StateCovariance> covariances) {
    var ephemeris = file.getSatellites().values().iterator().next();
    var trajectory = ephemeris.getPropagator();
    var samples = new ArrayList<String>();
    for (var segment : ephemeris.getSegments())
      for (var at : List.of(segment.getStart().shiftedBy(10.0), segment.getStop().shiftedBy(-10.0)))
        samples.add("{\"afterS\":%s,\"state\":%s}".formatted(at.durationFrom(tca), format(trajectory.getPVCoordinates(at, inertial))));
    var nearest = Collections.min(covariances, Comparator.comparing(one -> Math.abs(one.getDate().durationFrom(tca))));
    var itsState = trajectory.getPVCoordinates(nearest.getDate(), inertial);
    var terms = nearest.changeCovarianceFrame(new CartesianOrbit(itsState, inertial, MU), inertial).getMatrix().getData();
    var covariance = "{\"afterS\":%s,\"state\":%s,\"terms\":%s}"
        .formatted(nearest.getDate().durationFrom(tca), format(itsState), Arrays.deepToString(terms));
    return "{\"state\":%s,\"covariance\":%s,\"covariances\":%s,\"samples\":%s}"
        .formatted(format(trajectory.getPVCoordinates(tca, inertial)), covariance, covariances.size(), samples);
  }
}
