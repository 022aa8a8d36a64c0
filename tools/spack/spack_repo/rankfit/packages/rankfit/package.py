from spack.package import depends_on, requires, variant, version
from spack_repo.builtin.build_systems.cmake import CMakePackage


class Rankfit(CMakePackage):
    """Gives each rank of a parallel job its cores, memory, GPU and NIC."""

    # There is no public archive, so the source is a checkout: see docs/install.md.
    has_code = False
    version("0.3.0")

    variant("mpi", default=True, description="Build the MPI entry points")
    variant("hwloc", default=True, description="Read hwloc XML files and synthetic machines")

    requires("platform=linux")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("cmake@3.22:", type="build")
    depends_on("pkgconfig", type="build", when="+hwloc")
    depends_on("cli11@2:", type="build")
    depends_on("nlohmann-json@3.10:", type="build")

    depends_on("boost@1.74: +context")
    depends_on("cereal")
    depends_on("fmt@8:")
    depends_on("pugixml")
    depends_on("yaml-cpp")
    depends_on("hwloc@2.4:2", when="+hwloc")
    depends_on("mpi@3.1:", when="+mpi")

    def cmake_args(self) -> list[str]:
        return [
            self.define("CMAKE_UNITY_BUILD", True),
            self.define_from_variant("RANKFIT_WITH_MPI", "mpi"),
            self.define_from_variant("RANKFIT_WITH_HWLOC", "hwloc"),
        ]
