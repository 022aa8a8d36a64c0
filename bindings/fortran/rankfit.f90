! The Fortran interface, on <rankfit/rankfit.h>. Compile this file with your program: a compiled
! module suits only the compiler that made it.
module rankfit
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: rankfit_set_option, rankfit_place, rankfit_apply, rankfit_free

  integer, parameter, public :: RANKFIT_SUCCESS = 0, RANKFIT_ERROR_OTHER = 1, &
    RANKFIT_ERROR_INPUT = 2, RANKFIT_ERROR_TOPOLOGY = 3, RANKFIT_ERROR_DEVICE = 4, &
    RANKFIT_ERROR_SYSTEM = 5, RANKFIT_ERROR_NOT_BUILT_IN = 6, RANKFIT_ERROR_PREFLIGHT = 7, &
    RANKFIT_ERROR_WIRE = 8, RANKFIT_ERROR_PROTOCOL = 9, RANKFIT_ERROR_TRANSPORT = 10
  integer, parameter, public :: RANKFIT_REQUIRE_GPU = 1, RANKFIT_DIVIDE_CPUS = 2, &
    RANKFIT_WIDEN_CPUS = 4
  integer, parameter, public :: RANKFIT_MEMORY_AS_PLACED = -1, RANKFIT_MEMORY_NONE = 0, &
    RANKFIT_MEMORY_LOCAL = 1, RANKFIT_MEMORY_PREFERRED = 2, RANKFIT_MEMORY_INTERLEAVE = 3, &
    RANKFIT_MEMORY_HBM = 4

  ! It needs no freeing, and can be copied.
  type, public :: rankfit_options
    character(:), allocatable, private :: words  ! names and values, each with a null after it
  end type

  type, public :: rankfit_gpu
    integer :: ordinal = -1  ! the argument for cudaSetDevice or hipSetDevice
    character(:), allocatable :: id, uuid, distance
  end type

  type, public :: rankfit_nic
    character(:), allocatable :: name
  end type

  type, public :: rankfit_finding
    character(:), allocatable :: code, severity, message
  end type

  ! Arrays start at 1; the ranks, CPUs, NUMA nodes and ordinals in them count from 0.
  type, public :: rankfit_placement
    integer :: local_rank = -1
    integer, allocatable :: cpus(:), numa(:)
    type(rankfit_gpu), allocatable :: gpus(:)
    type(rankfit_nic), allocatable :: nics(:)
    type(rankfit_finding), allocatable :: findings(:)
    character(:), allocatable :: error_message
    type(c_ptr), private :: handle = c_null_ptr
    integer :: cores = 0  ! how many cores the CPUs are on
    integer :: threads = 0  ! the cores, within a CPU quota: the argument for omp_set_num_threads
  end type

  ! Each is spelt out, as gfortran 12 miscompiles these calls through a shared abstract interface.
  interface
    integer(c_int) function c_place(comm, flags, handle) bind(c, name='rankfit_place_f')
      import
      integer(c_int), value :: comm, flags
      type(c_ptr), intent(out) :: handle
    end function
    integer(c_int) function c_place_with(comm, options, handle) bind(c, name='rankfit_place_with_f')
      import
      integer(c_int), value :: comm
      type(c_ptr), value :: options
      type(c_ptr), intent(out) :: handle
    end function
    integer(c_int) function c_options_create(options) bind(c, name='rankfit_options_create')
      import
      type(c_ptr), intent(out) :: options
    end function
    integer(c_int) function c_options_set(options, name, text) bind(c, name='rankfit_options_set')
      import
      type(c_ptr), value :: options
      character(kind=c_char), intent(in) :: name(*), text(*)
    end function
    subroutine c_options_free(options) bind(c, name='rankfit_options_free')
      import
      type(c_ptr), value :: options
    end subroutine
    integer(c_int) function c_thread_count(handle) bind(c, name='rankfit_thread_count')
      import
      type(c_ptr), value :: handle
    end function
    integer(c_int) function c_core_count(handle) bind(c, name='rankfit_core_count')
      import
      type(c_ptr), value :: handle
    end function
    subroutine c_free(handle) bind(c, name='rankfit_free')
      import
      type(c_ptr), value :: handle
    end subroutine
    integer(c_int) function c_local_rank(handle) bind(c, name='rankfit_local_rank')
      import
      type(c_ptr), value :: handle
    end function
    integer(c_int) function c_cpu_count(handle) bind(c, name='rankfit_cpu_count')
      import
      type(c_ptr), value :: handle
    end function
    integer(c_int) function c_numa_count(handle) bind(c, name='rankfit_numa_count')
      import
      type(c_ptr), value :: handle
    end function
    integer(c_int) function c_gpu_count(handle) bind(c, name='rankfit_gpu_count')
      import
      type(c_ptr), value :: handle
    end function
    integer(c_int) function c_nic_count(handle) bind(c, name='rankfit_nic_count')
      import
      type(c_ptr), value :: handle
    end function
    integer(c_int) function c_finding_count(handle) bind(c, name='rankfit_finding_count')
      import
      type(c_ptr), value :: handle
    end function
    integer(c_int) function c_apply(handle, memory_policy) bind(c, name='rankfit_apply')
      import
      type(c_ptr), value :: handle
      integer(c_int), value :: memory_policy
    end function
    integer(c_int) function c_cpu(handle, i) bind(c, name='rankfit_cpu')
      import
      type(c_ptr), value :: handle
      integer(c_int), value :: i
    end function
    integer(c_int) function c_numa(handle, i) bind(c, name='rankfit_numa')
      import
      type(c_ptr), value :: handle
      integer(c_int), value :: i
    end function
    integer(c_int) function c_gpu_ordinal(handle, i) bind(c, name='rankfit_gpu_ordinal')
      import
      type(c_ptr), value :: handle
      integer(c_int), value :: i
    end function
    type(c_ptr) function c_gpu_id(handle, i) bind(c, name='rankfit_gpu_id')
      import
      type(c_ptr), value :: handle
      integer(c_int), value :: i
    end function
    type(c_ptr) function c_gpu_uuid(handle, i) bind(c, name='rankfit_gpu_uuid')
      import
      type(c_ptr), value :: handle
      integer(c_int), value :: i
    end function
    type(c_ptr) function c_gpu_distance(handle, i) bind(c, name='rankfit_gpu_distance')
      import
      type(c_ptr), value :: handle
      integer(c_int), value :: i
    end function
    type(c_ptr) function c_nic_name(handle, i) bind(c, name='rankfit_nic_name')
      import
      type(c_ptr), value :: handle
      integer(c_int), value :: i
    end function
    type(c_ptr) function c_finding_code(handle, i) bind(c, name='rankfit_finding_code')
      import
      type(c_ptr), value :: handle
      integer(c_int), value :: i
    end function
    type(c_ptr) function c_finding_severity(handle, i) bind(c, name='rankfit_finding_severity')
      import
      type(c_ptr), value :: handle
      integer(c_int), value :: i
    end function
    type(c_ptr) function c_finding_message(handle, i) bind(c, name='rankfit_finding_message')
      import
      type(c_ptr), value :: handle
      integer(c_int), value :: i
    end function
    type(c_ptr) function c_error_message(handle) bind(c, name='rankfit_error_message')
      import
      type(c_ptr), value :: handle
    end function
    integer(c_size_t) function c_strlen(string) bind(c, name='strlen')
      import
      type(c_ptr), value :: string
    end function
  end interface

contains

  ! Names and values are the command's, such as 'reserve' and '0,8'. rankfit_place checks them.
  subroutine rankfit_set_option(options, name, value)
    type(rankfit_options), intent(inout) :: options
    character(*), intent(in) :: name, value

    if (.not. allocated(options%words)) options%words = ''
    options%words = options%words//c_word(name)//c_word(value)
  end subroutine

  ! Collective: all ranks get the same status. With mpi_f08, pass comm%MPI_VAL.
  subroutine rankfit_place(comm, placement, status, flags, options)
    integer, intent(in) :: comm
    type(rankfit_placement), intent(inout) :: placement
    integer, intent(out) :: status
    integer, intent(in), optional :: flags
    type(rankfit_options), intent(in), optional :: options
    type(c_ptr) :: c_options

    call rankfit_free(placement)
    if (present(options)) then
      c_options = options_for_c(or_else(flags, 0), options)
      status = c_place_with(int(comm, c_int), c_options, placement%handle)
      call c_options_free(c_options)
    else
      status = c_place(int(comm, c_int), or_else(flags, 0), placement%handle)
    end if
    call copy_from_handle(placement)
  end subroutine

  ! Binds this process to the CPUs that rankfit_place gave it. Not collective.
  subroutine rankfit_apply(placement, status, memory_policy)
    type(rankfit_placement), intent(inout) :: placement
    integer, intent(out) :: status
    integer, intent(in), optional :: memory_policy

    status = c_apply(placement%handle, or_else(memory_policy, RANKFIT_MEMORY_AS_PLACED))
    call copy_from_handle(placement)
  end subroutine

  ! The public components stay readable afterwards.
  subroutine rankfit_free(placement)
    type(rankfit_placement), intent(inout) :: placement

    call c_free(placement%handle)
    placement%handle = c_null_ptr
  end subroutine

  ! A failure stays with the handle, so that rankfit_place reports it on all ranks.
  type(c_ptr) function options_for_c(flags, options) result(handle)
    integer(c_int), intent(in) :: flags
    type(rankfit_options), intent(in) :: options
    type(rankfit_options) :: all
    integer :: name_at, value_at, status

    all%words = ''
    if (iand(flags, RANKFIT_REQUIRE_GPU) /= 0) call rankfit_set_option(all, 'require-gpu', 'true')
    select case (iand(flags, not(RANKFIT_REQUIRE_GPU)))
    case (0)
    case (RANKFIT_DIVIDE_CPUS)
      call rankfit_set_option(all, 'cpu-policy', 'divide')
    case (RANKFIT_WIDEN_CPUS)
      call rankfit_set_option(all, 'cpu-policy', 'widen')
    case default
      call rankfit_set_option(all, 'cpu-policy', 'unknown flags, or both CPU flags')
    end select
    if (allocated(options%words)) all%words = all%words//options%words

    status = c_options_create(handle)
    name_at = 1
    do while (name_at <= len(all%words))
      value_at = name_at + index(all%words(name_at:), c_null_char)
      status = c_options_set(handle, all%words(name_at:), all%words(value_at:))
      name_at = value_at + index(all%words(value_at:), c_null_char)
    end do
  end function

  function c_word(text) result(word)
    character(*), intent(in) :: text
    character(:), allocatable :: word

    word = trim(adjustl(text))//c_null_char
    word = word(:index(word, c_null_char))  ! The text may have ended in a null already.
  end function

  subroutine copy_from_handle(placement)
    type(rankfit_placement), intent(inout) :: placement
    type(rankfit_placement) :: copy
    type(c_ptr) :: handle
    integer(c_int) :: i

    handle = placement%handle
    copy%handle = handle
    copy%local_rank = c_local_rank(handle)
    copy%cores = c_core_count(handle)
    copy%threads = c_thread_count(handle)
    copy%cpus = [(c_cpu(handle, i), i = 0, c_cpu_count(handle) - 1)]
    copy%numa = [(c_numa(handle, i), i = 0, c_numa_count(handle) - 1)]
    call copy_text(c_error_message(handle), copy%error_message)
    allocate (copy%gpus(c_gpu_count(handle)), copy%nics(c_nic_count(handle)), &
              copy%findings(c_finding_count(handle)))
    do i = 0, c_gpu_count(handle) - 1
      copy%gpus(i + 1)%ordinal = c_gpu_ordinal(handle, i)
      call copy_text(c_gpu_id(handle, i), copy%gpus(i + 1)%id)
      call copy_text(c_gpu_uuid(handle, i), copy%gpus(i + 1)%uuid)
      call copy_text(c_gpu_distance(handle, i), copy%gpus(i + 1)%distance)
    end do
    do i = 0, c_nic_count(handle) - 1
      call copy_text(c_nic_name(handle, i), copy%nics(i + 1)%name)
    end do
    do i = 0, c_finding_count(handle) - 1
      call copy_text(c_finding_code(handle, i), copy%findings(i + 1)%code)
      call copy_text(c_finding_severity(handle, i), copy%findings(i + 1)%severity)
      call copy_text(c_finding_message(handle, i), copy%findings(i + 1)%message)
    end do
    placement = copy
  end subroutine

  subroutine copy_text(string, text)
    type(c_ptr), intent(in) :: string
    character(:), allocatable, intent(out) :: text
    character(kind=c_char), pointer :: letters(:)

    call c_f_pointer(string, letters, [c_strlen(string)])
    allocate (character(size(letters)) :: text)
    if (len(text) > 0) text = transfer(letters, text)
  end subroutine

  integer(c_int) function or_else(number, usual)
    integer, intent(in), optional :: number
    integer, intent(in) :: usual

    or_else = int(usual, c_int)
    if (present(number)) or_else = int(number, c_int)
  end function

end module
