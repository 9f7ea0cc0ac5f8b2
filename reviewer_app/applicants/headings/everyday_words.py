"""Words that ask nothing about who a person is, what they have had to bear, or what came after."""

from reviewer_app.applicants.headings.vocabulary import Vocabulary, singular

_WORDS = Vocabulary(
    # Grammar
    """a an the this that these those it its itself you your yourself yours we us our i me my they
    them their one two three four five six ten some someone something somewhere anyone everyone any
    all both either each every few many much most more less least other another else and or but so
    as than then if whether because while though of in on at to for from with without about by into
    through throughout over under after before outside inside within beyond during between among
    across toward towards around against up out off down upon when where why how what which who whom
    is are was were be been being am do does did done have has had will would could can might may
    should must not no never ever already also just only even still very really truly too well here
    there now today tomorrow again further together own such same like ve ll re d t s don didn isn
    first second third last next once often always yet etc e g""",
    # Asking and answering
    """please brief short long answer question response respond word character sentence paragraph
    essay prompt statement describe description tell told discuss explain share reflect recount
    write wrote written outline elaborate give gave given imagine identify summarize summarise talk
    introduce consider name pick choose chose chosen choice select say said mean meant include
    provide detail example instance illustrate demonstrate highlight mention address following below
    above free feel felt limit maximum approximately letter note story topic sound application apply
    applied applicant admission candidate incomplete complete""",
    # What is asked about
    """ability able academic accept accomplish accomplishment achieve achievement act action active
    activity adapt admire advance advantage advice affect aim align ambition analyze answer appeal
    appreciate approach area argue argument art article aspect aspiration aspire assignment assume
    assumption attempt attend attention attract author award aware bad balance beautiful become
    became begin began begun behind believe benefit best better big book bore boring break broke
    bright bring brought build built business campus captivate career cause century challenge chance
    change citizen civic class classmate classroom club coach code collaborate collaboration
    collaborative colleague college combine come came comfort commit commitment common communicate
    community company compete competition complex concept conclusion confidence conflict connect
    connection constructive continue contribute contribution conversation convince count courage
    course coursework create creation creative creativity critical criticism curiosity curious
    current curriculum data day deal dealt debate decade decide decision deep define degree
    department deserve design determine develop development difference different difficult dilemma
    dinner direction disagree disagreement discipline discover discovery dispute draw drew drawn
    dream drive driven earn easy educate education educational effect effective effort employer
    empower enable encounter encourage end energy engage engagement enjoy enrich enter enthusiasm
    environment equip ethic ethical evaluate event evidence evolve exactly excel excellence excite
    exercise expand expect experience experiment expert explore express extracurricular face fact
    faculty fail failure fair fascinate favorite feedback fellow fellowship fiction fictional field
    figure film find found finish fit fix focus follow form forward friend fulfil fulfill fun
    fundamental future gain game general get got global go goes went gone goal good graduate
    graduation grateful gratitude great group grow grew grown growth guide habit hand handle happen
    happy hard heard help hero high historical hobby hold honest hope hour human idea ideal impact
    implement important impossible improve improvement independent individual industry influence
    inform initiative innovate innovation innovative insight inspiration inspire institute integrity
    intend intellectual interest internship intrigue invent invention investigate involve
    involvement issue job join journey joy keep kept key kind kindness know knew known knowledge lab
    late lead led leader leadership learn learnt lecture lesson let level life list listen little
    local logical look lose lost love made main major make manage manner master matter meaning
    meaningful measure meet met member memorable mentor method mind mission mistake model moment
    month motivate motivation motto movie music natural nature need new news night notice novel
    object objective observe obstacle occasion offer open opinion opportunity organization organize
    original outcome overcome overcame part participate participation particular passion passionate
    past path patient peer people perfect period persevere perseverance persist person personal
    perspective persuade philosophy piece place plan play podcast poem point position positive
    possible post potential practical practice prepare preparation present pressure previous pride
    principle prior priority problem process produce product profession professional professor
    program progress project promise propose proposal proud prove public purpose pursue pursuit put
    puzzle qualification qualify quality quote reach react read ready real realization realize
    reason receive recent relate relevant remember require research resilience resolve resource
    respect responsibility result reveal reward right risk role roommate rule run ran scholar
    scholarship school see saw seen seek sense serve service session set setback shape show shown
    side significant significance simple situation skill small social society solution solve song
    spare spark speak special specific spend spent sport stand start step stop strength strong
    student studies study style subject succeed success successful suit summer supervisor surprise
    surprising system tackle take took taken talent task teach taught teacher team teammate mate
    teamwork technical technology term test thank thankful theory thing think thought time tool town
    track train travel trip true trust try tried turn type undergraduate understand understood
    undertake unexpected unique university use useful valuable value venture view viewpoint vision
    visit voice volunteer want watch way weakness week wider win won wish wonder work workplace
    workshop world worth wrong year young zone later bigger deeper greater larger stronger
    younger""",
    # Fields of study
    """accounting architecture biology chemistry climate computer computing dentist dentistry doctor
    economics engineer engineering entrepreneur geography history humanities journalism law lawyer
    liberal literature management math mba medicine midwife msc nurse nursing pharmacy ph phd
    physician physics policy politics psychology science scientific scientist software stem
    sustainability veterinary designer developer programmer researcher writer manager founder""",
)
_ENDINGS = ("", "ed", "d", "ing", "ly", "est", "st")  # but not “er”, as in Traveller and carer


def is_everyday(word: str) -> bool:
    word = singular(word)
    for ending in _ENDINGS:
        if word.endswith(ending) and (len(stem := word.removesuffix(ending)) > 2 or not ending):
            stems = (
                (stem, f"{stem}e", stem[:-1] * (stem[-2:-1] == stem[-1:])) if ending else (stem,)
            )
            if any((each,) in _WORDS.phrases for each in stems):
                return True
    return word.isdigit()
